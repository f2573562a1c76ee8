"""Downloads vocabularies from NLM and NCBI and adds them. Nothing changes unless every file arrives whole."""

import gzip
import logging
import os
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from pathlib import Path

from majr_catalog.errors import InputError, SetupError
from majr_catalog.home.settings import Settings
from majr_catalog.vocabulary.changes import add_files
from majr_catalog.vocabulary.concepts import HUMAN
from majr_catalog.vocabulary.formats import format_of, is_web_page
from majr_catalog.vocabulary.formats.genes import gene_list_of
from majr_catalog.vocabulary.mesh_year import mesh_of
from majr_catalog.vocabulary.sources import sources_of
from majr_catalog.vocabulary.species import MODEL_ORGANISMS, Species, organism_called
from majr_catalog.wording import advice
from majr_ingest.transfer import ReplyError, ServiceError, download, service_address, with_retries

log = logging.getLogger("majr")

# Each variable names a folder, with this default.
ADDRESSES = {
    "MAJR_MESH_URL": "https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/xmlmesh",
    "MAJR_GENE_URL": "https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO",
    "MAJR_TAXONOMY_URL": "https://ftp.ncbi.nlm.nih.gov/pub/taxonomy",
}

_MESH_PARTS = {"desc": "MeSH descriptors", "supp": "MeSH supplementary concepts", "qual": "MeSH qualifiers"}
# The largest is the list of all species' genes, at under 2 GB.
_MAX_BYTES = 16 << 30


class _AbsentError(SetupError):
    """The server has no such file."""


def update_vocabulary(
    settings: Settings, organisms: Sequence[str] = (), year: int | None = None, taxonomy: bool = False
) -> bool:
    """Add what is asked for, and say whether that changed anything.

    With nothing asked for: this year's MeSH, human genes, and again each model organism's list that is in use.
    """
    species = list(dict.fromkeys(map(_species, organisms)))
    everything = not (organisms or year or taxonomy)
    if everything:
        covered = {gene_list_of(HUMAN), *(part for source in sources_of(settings) for part in source.covers)}
        species = [one for one in MODEL_ORGANISMS if gene_list_of(one.id) in covered]
    with _downloading(settings) as downloads:
        if everything or year:
            downloads.mesh([year] if year else _years_to_try(settings))
        for one in species:
            downloads.genes(one)
        if taxonomy:
            downloads.fetch("MAJR_TAXONOMY_URL", "taxdump.tar.gz", "NCBI Taxonomy")
        return add_files(settings, list(downloads.files), downloads.files)


def update_mesh(settings: Settings, on_step: Callable[[str], None]) -> None:
    """Add this year's MeSH, and nothing else."""
    with _downloading(settings) as downloads:
        on_step("Downloading MeSH")
        downloads.mesh(_years_to_try(settings))
        on_step("Compiling the vocabulary")
        add_files(settings, list(downloads.files), downloads.files)


def _years_to_try(settings: Settings) -> list[int]:
    """Return this year first, since NLM publishes next year's MeSH weeks before PubMed moves to it in January.

    None is older than the MeSH in use.
    """
    now, in_use = date.today().year, mesh_of(settings).year or 0
    return [year for year in (now, now - 1, now + 1) if year >= in_use] or [in_use]


@contextmanager
def _downloading(settings: Settings) -> Iterator["_Downloads"]:
    settings.cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=settings.cache, prefix=".download-") as scratch:
        try:
            yield _Downloads(Path(scratch))
        except (InputError, SetupError, ServiceError) as error:
            raise SetupError(f"{error} The vocabulary in use has not changed.") from error


def _species(name: str) -> Species:
    if model := organism_called(name):
        return model
    if (number := name.strip().removeprefix("NCBITaxon:")).isdecimal():
        return Species(int(number), f"taxon {int(number)}", "", (), "All_Data")
    labels = ", ".join(one.label for one in MODEL_ORGANISMS)
    raise InputError(f"majr does not know the organism {name!r}. Give its NCBI Taxonomy number, or one of: {labels}.")


class _Downloads:
    """Downloads files into a folder. `files` has the address of each."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: dict[Path, str] = {}

    def mesh(self, years: Sequence[int]) -> None:
        """Download the first of these years that NLM has. Each moves to a folder of its own when the next comes."""
        latest, first_failure = _folder("MAJR_MESH_URL"), ""
        for year in years:
            for folder in dict.fromkeys((latest, latest.replace("/MESH_FILES/", f"/{year}/"))):
                try:
                    self._mesh_part(folder, "desc", year)
                except _AbsentError as error:
                    first_failure = first_failure or str(error)
                    continue
                if year > date.today().year:
                    log.warning("PubMed moves to MeSH %d in January. Until then, a few headings differ.", year)
                self._mesh_part(folder, "supp", year)
                self._mesh_part(folder, "qual", year)
                return
        raise SetupError(f"No MeSH of {' or '.join(map(str, years))} was found. {first_failure}")

    def _mesh_part(self, folder: str, part: str, year: int) -> None:
        try:
            self.fetch("MAJR_MESH_URL", f"{part}{year}.gz", _MESH_PARTS[part], folder)
        except _AbsentError:
            self.fetch("MAJR_MESH_URL", f"{part}{year}.xml", _MESH_PARTS[part], folder)

    def genes(self, species: Species) -> None:
        """Download a species' genes. One with no file of its own is picked out of its group's."""
        name = f"{species.gene_list}.gene_info.gz"
        group = self.folder / Path(name).name
        address = f"{_folder('MAJR_GENE_URL')}/{name}"
        if not group.exists():
            self.fetch("MAJR_GENE_URL", name, "NCBI Gene")
        if group.name.startswith("All_"):
            own = self.folder / f"{species.name.replace(' ', '_')}.gene_info"
            self.files.pop(group, None)
            self.files[own] = f"{address} ({species.name})"
            _pick_rows(group, own, species, address)

    def fetch(self, variable: str, name: str, format_name: str, folder: str = "") -> None:
        address, path = f"{folder or _folder(variable)}/{name}", self.folder / Path(name).name
        check = advice(terminal=f"Check {variable}, or try later.", site="Try later, or tell whoever runs this site.")
        with_retries(partial(_download, address, path, check), address, variable)
        if (found := format_of(path, address).name) != format_name:
            raise SetupError(f"{address} should hold {format_name}, but holds {found}. {check}")
        self.files[path] = address


def _folder(variable: str) -> str:
    return service_address(os.environ.get(variable) or ADDRESSES[variable], variable)


def _download(address: str, path: Path, check: str) -> None:
    def on_start(head: bytes) -> None:
        if is_web_page(head[:1024]):
            raise _AbsentError(f"{address} is a web page, and not the file. {check}")
        log.info("Downloading %s.", address)

    try:
        download(address, path, _MAX_BYTES, on_start)
    except ReplyError as error:
        if error.is_absent:
            raise _AbsentError(f"{address} answered {error.status}. {check}") from None
        raise


def _pick_rows(group: Path, own: Path, species: Species, address: str) -> None:
    starts = (b"#", *(b"%d\t" % number for number in (species.number, *species.strains)))
    try:
        with gzip.open(group) as lines, own.open("wb") as file:
            file.writelines(line for line in lines if line.startswith(starts))
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise SetupError(f"{address} is damaged or cut short ({error}). Try again.") from error
