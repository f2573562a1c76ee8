// Keeps the sentence about the pool true while collections are ticked.
const sentence = document.querySelector("[data-pool]");
const boxes = [...document.querySelectorAll("input[name=collection]")];
let latest = 0;

async function recount() {
  const address = new URL(sentence.dataset.pool, location.href);
  for (const box of boxes) if (box.checked) address.searchParams.append("collection", box.value);
  const asked = ++latest;
  const reply = await fetch(address).catch(() => null);
  const page = reply?.ok && new DOMParser().parseFromString(await reply.text(), "text/html");
  if (asked !== latest) return;
  sentence.replaceChildren(...(page ? page.querySelector("[data-pool]").childNodes : ["The pool could not be counted."]));
}

for (const box of boxes) box.addEventListener("change", recount);
// Going back to the page ticks the boxes again, with no event.
addEventListener("pageshow", () => boxes.some((box) => box.checked) && recount());
