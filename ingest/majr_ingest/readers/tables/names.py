"""The names that vendors and people give to a table's columns.

Each list is best first. Names are compared by their letters and digits alone, without accents.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

# The two-letter names are those of Web of Science and Ovid.
NAMES = {
    "source_id": "id, source id, record id, key, eid, pui, ut, ut (unique wos id), article id, reference id, "
    "covidence #, central id, cochrane review id",
    "pmid": "pmid, pubmed id, medline pmid, pubmed, pm, ids.pmid",
    "doi": "doi, di, do, doi link, doi url",
    "pmcid": "pmcid, pmc id, pmc",
    "title": "title, article title, primary title, title primary, document title, paper title, ti, t1",
    "original_title": "original title, original foreign title",
    "abstract": "abstract, abstract note, abstract text, notes abstract, ab, n2",
    "authors": "author full names, af, authors, author, author names, author(s), first authors, authors primary, au, "
    "contributors",
    "journal": "journal, source title, publication title, journal title, journal name, journal/book, "
    "secondary title, periodical full, jn, so",
    "journal_abbreviation": "journal abbreviation, abbreviated source title, journal iso abbreviation, "
    "periodical abbrev, ji",
    "year": "year, publication year, published year, pub year, year published, year of publication, py, yr",
    "date": "date, date of publication, publication date, pub date, date published, published, pd",
    "month": "month, published month",
    "day": "day",
    "create_date": "create date",
    "volume": "volume, vl",
    "issue": "issue, is",
    "pages": "pages",
    "first_page": "first page, page start, start page, bp, art. no., article number, ar",
    "last_page": "last page, page end, end page, other pages, ep",
    "citation": "citation",
    "issns": "issn, issns, issn/isbn, sn, eissn, ei",
    "types": "types, document type, doctype, dt, publication types, publication type",
    "languages": "language, languages, article language, language of original document, la",
    "keywords": "keywords, author keywords, de, index keywords, indexed keywords, keywords plus, manual tags, "
    "automatic tags, subjects, emtree drug index terms (major focus), emtree medical index terms (major focus), "
    "ieee terms, mesh terms, subject terms, identifier keywords, keywords.display_name, mesh.descriptor_name",
    "extra": "extra",
    "nlm_headings": "nlm headings",
    "accession": "accession number, an, ui",
    "database": "database, name of database, database provider, library catalog, db",
    "links": "url, urls, link, links, plink",
}

# These count only in a table that has none of a field's names above. So a reviewer's own "Summary" beside an
# "Abstract" never fills a gap in it. English comes first, and then other languages.
RARER_NAMES = {
    "source_id": "publication id, lens id, store id, proquest document id, nct number, nct id, trial id, paper id, "
    "corpus id, work id, openalex id, cord_uid, embase accession id, record number, refid, eric number",
    "pmid": "pmids, pubmed identifier, pubmed number, pubmed link, pubmed url, pubmed uid, externalIds.PubMed",
    "doi": "dois, item doi, article doi, digital object identifier, doi number, ids.doi, externalIds.DOI",
    "pmcid": "pubmed central id, ids.pmcid, externalIds.PubMedCentral",
    "title": "titles, study title, item title, scientific title, official title, public title, brief title, "
    "trial title, full title, english title, title (english), title of article, title of the article, title of paper, "
    "title of study, manuscript title, record title, reference title, display_name, dc.title, "
    "titel, titre, titre de l'article, título, título del artículo, título do artigo, título del documento, "
    "título do documento, titolo, títol, tittel, otsikko, tytuł, název, cím, başlık, judul, τίτλος, название, "
    "заголовок, 标题, 题名, 题目, 篇名, 標題, タイトル, 제목",
    "abstract": "abstracts, article abstract, paper abstract, study abstract, brief summary, summary, "
    "dc.description.abstract, zusammenfassung, kurzfassung, résumé, resumen, resumo, riassunto, resum, samenvatting, "
    "sammanfattning, sammendrag, tiivistelmä, abstrakt, streszczenie, özet, abstrak, περίληψη, аннотация, 摘要, 抄録, "
    "要旨, 초록",
    "authors": "author name, author list, author string, authorships.author.display_name, authorships.raw_author_name, "
    "creators, dc.contributor.author, first author, autoren, autor(en), autor:innen, verfasser, auteurs, auteur, "
    "autores, autor, autori, autore, autors, författare, forfatter, forfattere, tekijät, autorzy, yazarlar, penulis, "
    "авторы, 作者, 著者, 저자",
    "journal": "source title/anthology title, primary_location.source.display_name, host_venue_display_name, "
    "publication name, pubtitle, container title, periodical, venue, publication, zeitschrift, revue, revista, "
    "periódico, rivista, tijdschrift, tidskrift, tidsskrift, czasopismo, dergi, журнал, 期刊, 刊名, 雑誌名",
    "year": "jahr, erscheinungsjahr, publikationsjahr, année, année de publication, año, año de publicación, "
    "ano de publicação, anno, jaar, vuosi, rok, yıl, tahun, год, 年, 年份, 出版年",
    "date": "publication date (print), publication date (online), published date, first publication date, "
    "publish_time, cover date, dc.date.issued, datum, date de publication, fecha, fecha de publicación, "
    "data de publicação",
    "volume": "vol, volume number, journal volume, biblio.volume, band, jahrgang, volumen, tome",
    "issue": "issue number, journal issue, biblio.issue, heft, ausgabe, fascículo, fascicolo",
    "pages": "pagination, page range, page numbers, page info, pp, seiten, páginas, pagine, pagina's",
    "first_page": "biblio.first_page",
    "last_page": "biblio.last_page",
    "issns": "journal issn, primary_location.source.issn, primary_location.source.issn_l",
    "types": "article type",
    "languages": "language of publication, sprache, langue, idioma, lingua, taal",
    "keywords": "keyword, mesh, descriptors, descriptor(s), schlagwörter, schlagworte, schlüsselwörter, stichwörter, "
    "mots-clés, palabras clave, palavras-chave, parole chiave, trefwoorden, ключевые слова, 关键词, キーワード",
    "links": "article url, document url, study url, source urls, web address",
}


@dataclass(frozen=True)
class Vendor:
    """A vendor whose tables are known by having all the columns in `signs`.

    `names` has, for a field, the names that mean it only in this vendor's tables. If a user's own table may
    have the same signs, `is_export` is false, and nothing is assumed about its other columns.
    """

    name: str
    signs: str
    names: Mapping[str, str] = field(default_factory=dict)
    is_export: bool = True


VENDORS = (
    Vendor("Web of Science", "ut, ti", {"keywords": "id"}),
    # In majr's own export the headings are NLM's. Anywhere else they could be anyone's.
    Vendor("majr", "predicted major headings", {"nlm_headings": "headings"}),
    # For most others, the source is the database.
    Vendor("Cochrane CENTRAL", "central id", {"journal": "source"}),
    Vendor("Cochrane Reviews", "cochrane review id", {"journal": "source"}),
    Vendor("Publish or Perish", "cites, source", {"journal": "source", "types": "type"}),
    Vendor("EBSCO", "plink", {"journal": "source", "database": "short db name, long db name"}),
    Vendor("OpenAlex", "work id", {"journal": "source", "types": "type"}),
    Vendor("OpenAlex's API", "display_name, publication_year", {"types": "type"}),
    Vendor("Europe PMC", "source, external_id", {"database": "source", "accession": "external_id"}),
    Vendor("Google Scholar", "volume, number, pages", {"issue": "number"}, is_export=False),
    Vendor("French and Portuguese", "volume, número", {"issue": "número"}, is_export=False),
    Vendor("Spanish", "volumen, número", {"issue": "número"}, is_export=False),
    Vendor("Springer Link", "item title", {"types": "content type"}),
    Vendor("Ovid", "orn", {"volume": "vo", "issue": "ip", "pages": "pg", "keywords": "kw, mh, sh", "types": "pt"}),
    Vendor(
        "ClinicalTrials.gov",
        "nct number",
        {"keywords": "conditions, interventions", "date": "first posted, start date"},
    ),
    Vendor(
        "WHO ICTRP",
        "trial id, public title",
        {
            "journal": "source register",
            "keywords": "condition",
            "abstract": "intervention",
            "date": "date registration3, date registration",
        },
    ),
    Vendor("Embase", "embase link"),
    Vendor("Scopus", "eid"),
    Vendor("Web of Science's workbook", "ut (unique wos id)"),
    Vendor("Dimensions", "publication id, pubyear"),
    Vendor("Lens", "lens id"),
    Vendor("ProQuest", "store id"),
    Vendor("IEEE Xplore", "ieee terms"),
    Vendor("Zotero", "key, abstract note"),
    Vendor("Rayyan", "key, pubmed_id, pmc_id"),
    Vendor("Covidence", "covidence #"),
)

# Columns that hold long text which is plainly no abstract, by a part of their name.
NO_ABSTRACT = re.compile(
    r"affiliation|address|author|editor|institution|organi[sz]ation|fund|grant|sponsor|acknowledg|references|copyright"
    r"|licen[sc]e|rights|emtree|chemical|conference|attachment|location|^asreview|^majr"
)
