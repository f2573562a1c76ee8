import io
from math import exp

import networkx as nx
import numpy as np
import pytest
from lxml import html

from majr_annotate.headings import rri
from majr_annotate.headings.medrank import window_graph
from majr_ingest.files.ingest import ingest_files
from majr_ingest.indexing.recipes import Choice
from majr_ingest.jobs.runner import run_job
from majr_webui.app import create_app
from tests.support.queries import in_format
from tests.support.records import record, write_xml

ASPIRIN, HEPARIN, STROKE, TAMOXIFEN, BREAST_CANCER = "D001241", "D006493", "D020521", "D013629", "D001943"
ARTICLE = record(
    1,
    "Aspirin prevents stroke, and heparin causes thrombocytopenia.",
    "Patients with stroke were treated with acetylsalicylic acid. Heparin induced thrombocytopenia in the elderly. "
    "Aspirin inhibited PTGS1 in platelets. Pembrolizumab was withheld.",
)


def indexed_by(settings, folder, method, model=None):
    with run_job(settings, "ingest", {}) as job:
        ingest_files(job, [write_xml(folder / "a.xml", ARTICLE)], None, Choice(method, model))
    return create_app(settings).test_client()


def own_file(method, folder):
    if method == "rri":
        values = np.array([[3, 4], [4, 3], [-1, 2]], np.int8)
        rri.Vectors({ASPIRIN: 0, HEPARIN: 1, STROKE: 2}, values).save(folder / "own.npz")
        return folder / "own.npz"
    (folder / "own.csv").write_text("source,target,weight\nAspirin,Stroke,2\nAspirin,Heparin,1\nStroke,Aspirin,1\n")
    return folder / "own.csv"


def downloaded(client):
    return nx.read_graphml(io.BytesIO(client.get("/api/article/1/graph.graphml").data))


def section(client):
    return html.fromstring(client.get("/article/1").text).get_element_by_id("graph")


def weights_from(graph):
    """The manual's recipe, which uses nothing but the file."""
    teleport = dict(graph.nodes(data="teleport"))
    ranks = nx.pagerank(graph, graph.graph["damping"], teleport, tol=1e-12, max_iter=1000)
    best = {}
    for node, headings in graph.nodes(data="headings", default=""):
        for heading in headings.split():
            best[heading] = max(best.get(heading, 0), ranks[node])
    return {heading: graph.graph["scale"] * rank / max(best.values()) for heading, rank in best.items()}


def assert_gives_the_weights(client, method):
    graph = downloaded(client)
    stored = {one["id"]: one["weight"] for one in client.get("/api/article/1").json["headings"]}
    assert len(set(stored.values())) > 1
    assert weights_from(graph) == pytest.approx(stored, abs=0.501)
    assert (graph.graph["method"], graph.graph["gives_weights"]) == (method, True)
    assert graph.is_directed() == (method == "relations")
    assert (len(graph.edges) == 0) == (method == "frequency")
    return graph


@pytest.mark.parametrize("method", ["window", "rri", "relations", "frequency"])
def test_networkx_gets_the_headings_weights_from_the_download(engine, tmp_path, method):
    # An index of format 1 holds no relations, and its graphs need none.
    with in_format(1):
        client = indexed_by(engine, tmp_path, method)
    graph, shown = assert_gives_the_weights(client, method), section(client)
    assert graph.graph["description"] in " ".join(shown.text_content().split())
    assert len(shown.find_class("edge")) == len(graph.edges) - nx.number_of_selfloops(graph)
    assert len(shown.findall(".//path[@marker-end]")) == (len(graph.edges) if method == "relations" else 0)


@pytest.mark.parametrize(("method", "weight"), [("rri", 3 * 2 * 24 / 25), ("relations", 1)])
def test_the_graph_is_made_with_the_file_that_the_index_keeps(engine, tmp_path, method, weight):
    file = own_file(method, tmp_path)
    client = indexed_by(engine, tmp_path, method, file)
    file.unlink()
    assert assert_gives_the_weights(client, method)[ASPIRIN][HEPARIN]["weight"] == pytest.approx(weight)

    next((engine.home / "models").glob(f"*-{file.name}")).unlink()
    assert "The graph cannot be made" in section(client).text_content()
    assert client.get("/api/article/1/graph.graphml").status_code == 404


def test_weights_from_an_earlier_majr_are_not_passed_off_as_the_graphs(engine, tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(rri.Vectors, "graph", lambda _, found: window_graph(found))
        client = indexed_by(engine, tmp_path, "rri")
    assert downloaded(client).graph["gives_weights"] is False
    assert "An earlier majr weighted" in section(client).text_content()


def test_for_learned_the_graph_is_said_to_be_windows_and_not_to_give_the_weights(client):
    graph = downloaded(client)
    assert [graph.graph[key] for key in ("method", "graph_method", "gives_weights")] == ["learned", "window", False]
    # They are neighbours in the title, and have one concept between them in the abstract's first sentence.
    assert graph[TAMOXIFEN][BREAST_CANCER]["weight"] == pytest.approx(1 + exp(-1))
    assert weights_from(graph)[TAMOXIFEN] == pytest.approx(graph.nodes[TAMOXIFEN]["score"], abs=0.501)
    for page in (section(client).text_content(), client.get("/suggest?title=Aspirin in stroke").text):
        assert "cannot be computed from a graph" in page
        assert "An earlier majr" not in page
