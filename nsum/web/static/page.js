// The server ranks a document's sentences once for each query and method. A summary of n sentences is the first n of
// that ranking, so the slider works here alone.

const WORDS_A_MINUTE = 238;
const TYPING_PAUSE = 150; // milliseconds
const METHOD_NAMES = {
  neural: "Neural", lead: "First sentences", frequency: "Word frequency", tfidf: "TF-IDF", luhn: "Luhn",
  textrank: "TextRank", lexrank: "LexRank", lsa: "LSA", rbm: "RBM", bert: "BERT",
};

const $ = (id) => document.getElementById(id);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

let maxBytes = Infinity;
let shown = null; // { request, ranked, length }: what is on the screen, and the length that the reader last chose
let chosen = []; // the summary's sentences, in the document's order
let turn = 0; // rises with each document, so that a late answer about an earlier one is dropped
let ranking = false;

async function call(path, body) {
  const options = body instanceof FormData ? { method: "POST", body }
    : body && { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Is `nsum serve` still running?");
  });
  if (!response.ok) {
    const failure = await response.json().catch(() => ({}));
    throw new Error(failure.error ?? `The server answered with status ${response.status}.`);
  }
  return response;
}

const callForJson = async (path, body) => (await call(path, body)).json();

function showError(message) {
  $("error").textContent = message;
  $("error").hidden = !message;
}

function showBusy(status) {
  $("status").textContent = status;
  document.querySelector("main").ariaBusy = String(Boolean(status));
}

// Runs `work`, which gets a function that tells whether its document is still the current one.
async function attempt(status, work) {
  const mine = turn;
  const current = () => mine === turn;
  showError("");
  showBusy(status);
  try {
    await work(current);
  } catch (error) {
    if (current()) showError(error.message);
  }
  if (current()) showBusy("");
}

async function readFile(file) {
  if (file.size > maxBytes) throw new Error(`${file.name}: the file is over the limit of ${maxBytes / 1e6} MB`);
  const form = new FormData();
  form.append("file", file);
  return callForJson("api/read", form);
}

async function readExample() {
  const text = await (await call("example.txt")).text();
  return { text, title: text.split("\n")[0], name: "An invented article" };
}

// `read` gives a string or a document.
function open(read) {
  turn += 1;
  return attempt("Reading…", async (current) => {
    const request = { text: await read(), query: null, method: $("method").value || "neural" };
    const ranked = await callForJson("api/rank", request);
    if (!current()) return;
    const { title, name = "Pasted text", page_starts = [] } = request.text;
    $("title").textContent = title ?? name;
    document.title = `${title ?? name} · nsum`;
    const pages = page_starts.length;
    $("source").textContent = [title && name, pages && count(pages, "page"), `${duration(ranked.words)} to read`]
      .filter(Boolean).join(" · ");
    $("query").value = "";
    showResult(true);
    show({ request, ranked, length: ranked.suggested });
    for (const scroller of document.querySelectorAll(".scroller")) scroller.scrollTop = 0;
    $("title").focus();
  });
}

function showResult(visible) {
  $("start").hidden = visible;
  $("result").hidden = $("new").hidden = !visible;
}

// One request at a time: what is typed meanwhile goes into the next one.
async function rankAgain() {
  if (ranking || !shown) return;
  const before = shown;
  const request = { text: shown.request.text, query: $("query").value.trim() || null, method: $("method").value };
  if (request.query === shown.request.query && request.method === shown.request.method) return;
  ranking = true;
  await attempt("Updating…", async () => {
    const ranked = await callForJson("api/rank", request);
    if (shown === before) show({ request, ranked, length: shown.length });
  });
  ranking = false;
  if (request.query !== ($("query").value.trim() || null) || request.method !== $("method").value) rankAgain();
}

function show(next) {
  const { ranked, request } = next;
  if (ranked.html !== shown?.ranked.html) $("prose").innerHTML = ranked.html; // escaped by the server's renderer
  shown = next;
  const scale = request.method === "neural" && !ranked.query_matched ? "Probability" : "Score";
  const best = ranked.scores.reduce((most, score) => Math.max(most, score), 1e-9);
  ranked.scores.forEach((score, index) => {
    const sentence = $(`s${index}`);
    sentence.style.setProperty("--score", (score / best).toFixed(2));
    sentence.title = `${scale} ${score.toFixed(2)}`;
  });
  $("scale").textContent = scale;
  $("notice").hidden = ranked.query_matched !== false;
  $("length").max = ranked.ranking.length;
  $("length").value = shown.length;
  showSummary();
}

function showSummary() {
  const { ranking, words } = shown.ranked;
  for (const { index } of chosen) $(`s${index}`)?.classList.remove("chosen");
  chosen = ranking.slice(0, $("length").valueAsNumber).sort((a, b) => a.index - b.index);
  for (const { index } of chosen) $(`s${index}`).classList.add("chosen");
  $("sentences").replaceChildren(...chosen.map(listItem));

  const kept = chosen.reduce((sum, sentence) => sum + sentence.words, 0);
  const percent = (100 * kept) / words;
  $("length-label").textContent = $("length").ariaValueText = count(chosen.length, "sentence");
  $("kept").textContent = `${kept.toLocaleString("en")} of ${count(words, "word")} kept (${percent < 1 ? "<1" : Math.round(percent)}%)`;
  $("saved").textContent = `${duration(Math.max(words - kept, 0))} saved`;
}

function listItem({ index, text, source_page }) {
  const link = Object.assign(document.createElement("a"), { href: `#s${index}`, textContent: text });
  if (source_page) {
    link.append(" ", Object.assign(document.createElement("span"), { className: "source-page", textContent: `p. ${source_page}` }));
  }
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const sentence = $(`s${index}`);
    const near = Math.abs(sentence.getBoundingClientRect().top) < 3 * innerHeight;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    $("prose").querySelector(".visited")?.classList.remove("visited");
    sentence.classList.add("visited");
    sentence.scrollIntoView({ block: "center", behavior: near && !calm ? "smooth" : "auto" });
  });
  const item = Object.assign(document.createElement("li"), { dir: "auto" });
  item.append(link);
  return item;
}

function duration(words) {
  const seconds = Math.round((60 * words) / WORDS_A_MINUTE);
  const minutes = Math.round(seconds / 60);
  const parts = seconds < 600 ? { min: Math.floor(seconds / 60), s: seconds % 60 }
    : { h: Math.floor(minutes / 60), min: minutes % 60 };
  return Object.entries(parts).filter(([, amount]) => amount).map(([unit, amount]) => `${amount} ${unit}`).join(" ") || "0 s";
}

async function copy() {
  if (!navigator.clipboard) throw new Error("This browser allows copying only on localhost or over HTTPS. Use Download.");
  await navigator.clipboard.writeText(chosen.map(({ text }) => text).join("\n"));
  $("copy").textContent = "Copied";
  setTimeout(() => ($("copy").textContent = "Copy"), 1500);
}

async function download({ format, suffix }) {
  const { request } = shown;
  const response = await call("api/summarize", { ...request, sentences: chosen.length, format });
  const href = URL.createObjectURL(await response.blob());
  const download = `${request.text.name?.replace(/\.\w+$/, "") ?? "Text"} summary.${suffix}`;
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

$("start").addEventListener("submit", (event) => {
  event.preventDefault();
  if ($("text").value.trim()) open(() => $("text").value);
  else showError("There is no text yet. Paste some, choose a file, or try the example.");
});
$("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("start").requestSubmit();
});
$("example").addEventListener("click", () => open(readExample));
$("choose").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", () => {
  const [file] = $("file").files;
  $("file").value = ""; // so that the same file can be chosen again
  if (file) open(() => readFile(file));
});
$("new").addEventListener("click", () => {
  turn += 1;
  shown = null;
  document.title = "nsum";
  showError("");
  showBusy("");
  showResult(false);
  $("text").focus();
  $("text").select();
});

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  $("drop").hidden = false;
});
$("drop").addEventListener("dragleave", () => ($("drop").hidden = true));
document.addEventListener("drop", (event) => {
  const [file, ...others] = event.dataTransfer.files;
  $("drop").hidden = true;
  if (!file) return;
  event.preventDefault();
  if (others.length) showError("Drop one file at a time.");
  else open(() => readFile(file));
});

let typing;
$("query").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(rankAgain, TYPING_PAUSE);
});
$("method").addEventListener("change", rankAgain);
$("controls").addEventListener("submit", (event) => event.preventDefault());
$("length").addEventListener("input", () => {
  shown.length = $("length").valueAsNumber;
  showSummary();
});

$("copy").addEventListener("click", () => attempt("", copy));
for (const button of $("download").querySelectorAll("button")) {
  button.addEventListener("click", () => {
    $("download").open = false;
    $("download").firstElementChild.focus();
    attempt("Preparing the download…", () => download(button.dataset));
  });
}
document.addEventListener("click", (event) => {
  if (!$("download").contains(event.target)) $("download").open = false;
});
$("download").addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  $("download").open = false;
  $("download").firstElementChild.focus();
});

attempt("", async () => {
  const health = await callForJson("api/health");
  maxBytes = health.max_bytes;
  $("method").append(...health.methods.map((method) => new Option(METHOD_NAMES[method] ?? method, method)));
});
