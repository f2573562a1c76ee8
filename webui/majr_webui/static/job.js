// Keeps the banner of a running job, a job's own page and the list of jobs up to date.
const isWaiting = document.querySelector("[data-waiting]") !== null;
const PAUSE = 1500;
const UNITS = [[86400, "days"], [3600, "h"], [60, "min"]];

// As `Progress.figures` words them.
function figures({ fraction, done, rate, seconds_left: left }) {
  const [size, unit] = UNITS.find(([seconds]) => left >= 2 * seconds) ?? [1, "s"];
  const parts = [
    fraction !== null && `${Math.round(100 * fraction)}%`,
    done && `${done.toLocaleString("en")} ${done === 1 ? "article" : "articles"}`,
    rate && `${rate < 10 ? rate.toFixed(1) : Math.round(rate).toLocaleString("en")} a second`,
    left && `${Math.round(left / size)} ${unit} left`,
  ];
  return parts.filter(Boolean).join(", ");
}

function showProgress(element, progress) {
  const bar = element.querySelector("progress");
  element.querySelector(".step").textContent = [progress.step || "Waiting to start", figures(progress)].filter(Boolean).join(": ");
  if (progress.fraction === null) bar.removeAttribute("value");
  else bar.value = progress.fraction;
}

// Gives the site's next answer, or null once the visitor is signed out. `tell` hears why there is none yet.
async function askLater(address, tell) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    const reply = await fetch(address).catch(() => null);
    if (reply?.status === 401) return null;
    const answer = reply?.ok && (await reply.json().catch(() => null));
    if (answer) return answer;
    tell("The site does not answer just now. This page keeps trying.");
  }
}

function showEnd(element, ...message) {
  element.querySelector(".step").replaceChildren(...message);
  element.querySelector("progress").remove();
}

// The page's own address leads to the sign-in, and from there back.
function showSignedOut(element) {
  showEnd(element, "You are signed out, and the job goes on. ", Object.assign(document.createElement("a"), { href: "", textContent: "Sign in" }));
}

// `show` is given each reply, and says whether to ask again.
async function follow(element, address, show) {
  for (let goesOn = true; goesOn; ) {
    const status = await askLater(address, (words) => (element.querySelector(".step").textContent = words));
    if (!status?.job) return showSignedOut(element);
    showProgress(element, status.job.progress);
    goesOn = show(status);
  }
}

const banner = document.querySelector("[data-status]");
if (banner) {
  follow(banner, banner.dataset.status, ({ articles, job }) => {
    if (isWaiting && (articles > 0 || job.status !== "running")) location.reload();
    else if (job.status === "running") return true;
    else showEnd(banner, job.status === "done" ? "The job has finished." : `The job stopped early. ${job.message}`);
    return false;
  });
}

const own = document.querySelector("[data-job]");
if (own) {
  follow(own, own.dataset.job, ({ job }) => {
    if (job.status !== own.dataset.state) location.reload();
    return job.status === own.dataset.state;
  });
}

async function followList(list) {
  const active = [...list.querySelectorAll("li:has(progress)")];
  const tell = (words) => active.forEach((row) => (row.querySelector(".step").textContent = words));
  for (let reply; (reply = await askLater(list.dataset.jobs, tell)); ) {
    for (const job of reply.jobs) {
      const row = list.querySelector(`#job-${job.id}`);
      if (row?.dataset.state !== job.status) return location.reload();
      if (active.includes(row)) showProgress(row, job.progress);
      row.querySelector(".errors").hidden = !job.error_count;
      row.querySelector(".error-count").textContent = job.error_count.toLocaleString("en");
    }
  }
  active.forEach(showSignedOut);
}

const list = document.querySelector("[data-jobs]");
if (list) followList(list);
