// Opens and folds facets in place. Without this script, their buttons load the page again.
const form = document.getElementById("folding");
const searchPath = form && new URL(form.action).pathname;
// For each facet that was toggled on this page, "open" or "fold".
const toggled = new Map();

function withToggles(address) {
  const url = new URL(address);
  const isStale = ([name, facet]) => ["open", "fold"].includes(name) && toggled.has(facet);
  const kept = [...url.searchParams].filter((parameter) => !isStale(parameter));
  url.search = new URLSearchParams([...kept, ...[...toggled].map(([facet, name]) => [name, facet])]);
  return url;
}

// Puts what is open into the page's address, and into each link and form that leads on from this search.
function remember() {
  history.replaceState(null, "", withToggles(location.href));
  for (const link of document.querySelectorAll(".results a[href]")) {
    if (link.pathname === searchPath || link.closest(".more")) link.href = withToggles(link.href);
  }
  for (const other of document.forms) {
    if (new URL(other.action).pathname !== searchPath) continue;
    for (const field of other.querySelectorAll("input[name=open], input[name=fold]")) {
      if (toggled.has(field.value)) field.remove();
    }
    for (const [value, name] of toggled) other.append(element("input", { type: "hidden", name, value }));
  }
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

async function load(body, button) {
  const source = body.dataset.source;
  delete body.dataset.source;
  const status = element("p", { className: "quiet", role: "status" });
  body.replaceChildren(status);
  status.textContent = "Counting…";
  try {
    // A redirect would be to the page for signing in.
    const reply = await fetch(`${source}?inline=1&${new URLSearchParams(new FormData(form))}`, { redirect: "error" });
    if (!reply.ok) throw new Error(reply.statusText);
    body.innerHTML = await reply.text();
    remember();
  } catch {
    body.dataset.source = source;
    status.textContent = "These could not be counted. ";
    const onclick = () => {
      button.focus();
      load(body, button);
    };
    status.append(element("button", { className: "as-link", textContent: "Try again", onclick }));
  }
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  const button = event.submitter;
  const opens = button.name === "open";
  const body = document.getElementById(button.getAttribute("aria-controls"));
  toggled.set(button.value, button.name);
  button.name = opens ? "fold" : "open";
  button.setAttribute("aria-expanded", opens);
  body.hidden = !opens;
  remember();
  if (opens && body.dataset.source) load(body, button);
});
