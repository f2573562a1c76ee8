// Offers headings, entities, authors and journals for the term that is being typed.
const TERM_START = /^.*(?:\b(?:AND|OR|NOT) |[()\]&|](?:\s*(?:and|or|not) )?)\s*/s;

export function addCompletion(input) {
  const list = Object.assign(document.createElement("ul"), { id: "completions", hidden: true });
  list.setAttribute("role", "listbox");
  list.setAttribute("aria-label", "Completions");
  input.after(list);
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", list.id);
  let active = -1;
  let timer;

  const before = () => input.value.match(TERM_START)?.[0] ?? "";

  function activate(place) {
    active = place;
    [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === place));
    if (place < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[place].id);
  }

  function show(completions) {
    list.replaceChildren(...completions.map(optionFor));
    list.hidden = completions.length === 0;
    input.setAttribute("aria-expanded", !list.hidden);
    activate(-1);
  }

  function optionFor({ name, kind, query, count }, place) {
    const option = Object.assign(document.createElement("li"), { id: `completion-${place}`, className: `${kind}s` });
    option.setAttribute("role", "option");
    for (const [className, textContent] of [["name", name], ["kind", kind], ["count", count.toLocaleString("en")]]) {
      option.append(Object.assign(document.createElement("span"), { className, textContent }));
    }
    option.addEventListener("click", () => {
      input.value = before() + query;
      show([]);
    });
    return option;
  }

  async function ask() {
    const typed = input.value;
    const term = typed.slice(before().length).replace(/^"/, "");
    // The form keeps the page's filters, so the counts must be under them too.
    const within = new URLSearchParams([...new FormData(input.form)].filter(([name]) => name !== input.name));
    const address = `${input.dataset.complete}?${new URLSearchParams({ q: term.slice(0, 100), within })}`;
    const reply = await fetch(address).then((answer) => answer.json()).catch(() => ({}));
    if (input.value === typed && document.activeElement === input) show(reply.completions ?? []);
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    activate(-1);
    timer = setTimeout(ask, 150);
  });
  input.addEventListener("keydown", (event) => {
    if (list.hidden) return;
    const places = list.children.length + 1;
    if (event.key === "ArrowDown") activate(((active + 2) % places) - 1);
    else if (event.key === "ArrowUp") activate(((active + places) % places) - 1);
    else if (event.key === "Enter" && active >= 0) list.children[active].click();
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  });
  // The input keeps the focus, so that a click on an option lands before the list closes.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("blur", () => show([]));
  show([]);
}
