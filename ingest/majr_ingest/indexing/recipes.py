"""The vocabulary, method and model that an index is built with."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from majr_annotate.annotator import STAGES, Annotator, earlier_stages
from majr_annotate.headings.defaults import DEFAULT_METHOD, stages_read
from majr_annotate.headings.methods import load_method, model_file, resolve_model
from majr_catalog.errors import InputError
from majr_catalog.home.files import keep_copy, sha256
from majr_catalog.home.settings import Settings
from majr_catalog.index.store import Recipe
from majr_catalog.vocabulary.store import STARTER, compiled_folder, load_vocabulary, vocabulary_in_use
from majr_catalog.wording import for_operator

EDITIONS = tuple((name, stage.edition) for name, stage in STAGES.items())


@dataclass(frozen=True)
class Choice:
    """What the user asked for. None leaves it to the index, or to the default."""

    method: str | None = None
    model: Path | None = None
    major_above: int | None = None
    shards: int | None = None


def new_recipe(settings: Settings, choice: Choice) -> Recipe:
    """Return the recipe for a new index. Its model is copied into the home, so that no upgrade or move changes it."""
    method = choice.method or DEFAULT_METHOD
    name = vocabulary_in_use(settings)
    file = resolve_model(settings, method, choice.model)
    vocabulary = load_vocabulary(settings, name)
    # A bad file is refused before it is kept. The model and the vocabulary that majr comes with are known to fit.
    if choice.model or (name, file) != (STARTER, model_file(method, None)):
        load_method(method, vocabulary, file)
    model = keep_copy(file, settings.home / "models").name if file else ""
    return Recipe(name, method, model, choice.major_above, choice.model is not None, choice.shards or 1, EDITIONS)


def renewed_recipe(settings: Settings, old: Recipe | None, choice: Choice) -> Recipe:
    """Return a recipe with the vocabulary and the model now in use. What the user chose for the `old` one stays.

    Naming a method starts its model and its threshold afresh.
    """
    if old is None:
        return new_recipe(settings, choice)
    choice = replace(choice, shards=choice.shards or old.shards)
    if choice.method:
        return new_recipe(settings, choice)
    major_above = old.major_above if choice.major_above is None else choice.major_above
    if choice.model or not old.is_model_named:
        return new_recipe(settings, replace(choice, method=old.method, major_above=major_above))
    recipe = replace(
        old,
        vocabulary=vocabulary_in_use(settings),
        major_above=major_above,
        shards=choice.shards or 1,
        editions=EDITIONS,
    )
    load_annotator(settings, recipe)
    return recipe


def check_choice(recipe: Recipe, choice: Choice) -> None:
    """Refuse another method or option than the index's, since the weights could not be compared."""
    if (
        choice.method not in (None, recipe.method)
        or choice.major_above not in (None, recipe.major_above)
        or (choice.model and not recipe.model.startswith(sha256(choice.model)[:16]))
    ):
        step = "Leave out --method, --model and --major-above, or change them for every article with `majr reindex`."
        raise InputError(
            f"The index ranks headings with `{recipe.method}` and the options that it was first given. "
            + for_operator(step)
        )


def load_annotator(settings: Settings, recipe: Recipe) -> Annotator:
    vocabulary = load_vocabulary(settings, recipe.vocabulary)
    model = settings.home / "models" / recipe.model if recipe.model else None
    return Annotator(vocabulary, load_method(recipe.method, vocabulary, model, recipe.major_above))


def stage_versions(settings: Settings, recipe: Recipe) -> dict[str, str]:
    """Return each stage's version: a hash of all but the text that its results depend on."""
    vocabulary = compiled_folder(settings, recipe.vocabulary).name
    # A model's name starts with the hash of its content.
    inputs = {
        "mentions": vocabulary,
        "headings": (vocabulary, recipe.method, recipe.model[:16], recipe.major_above),
    }
    read_by_method = stages_read(recipe.method, has_file=bool(recipe.model))
    versions: dict[str, str] = {}
    for name, edition in EDITIONS:
        earlier = [versions[one] for one in earlier_stages(name, read_by_method)]
        makers = msgspec.json.encode((name, edition, inputs.get(name), earlier))
        versions[name] = hashlib.sha256(makers).hexdigest()[:12]
    return versions
