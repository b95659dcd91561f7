// Lists, filters and searches the scenarios, and shows the gallery.

/**
 * @typedef {{name: string, status: GoldenStatus, picture: string, cols: number, rows: number}} Shot
 * @typedef {Result & {remark?: string, shots?: Shot[], videos?: {name: string, href: string}[], detail: string}} Entry See entry in html.go.
 * @typedef {{entry: Entry, words: string, element: HTMLElement}} Item Something that a filter can hide.
 */

/** @type {Record<Status, {label: string, tone: string, count: number}>} */
const statuses = {
  failed: { label: "Failed", tone: "bad", count: run.counts.failed },
  flaky: { label: "Flaky", tone: "warn", count: run.counts.flaky },
  interrupted: { label: "Interrupted", tone: "warn", count: run.counts.interrupted },
  "known-failure": { label: "Known failure", tone: "warn", count: run.counts.knownFailures },
  passed: { label: "Passed", tone: "good", count: run.counts.passed },
  skipped: { label: "Skipped", tone: "idle", count: run.counts.skipped },
};

/** @type {Entry[]} */
const entries = JSON.parse(byId("entries").textContent ?? "");
const search = /** @type {HTMLInputElement} */ (byId("search"));
const incomplete = run.interrupted || run.counts.interrupted > 0;
/** @type {Status | undefined} */
let only;

/**
 * @param {Entry} entry
 * @returns {Promise<{result: Result, pictures: Pictures}>}
 */
async function unpack(entry) {
  await shapesLoaded;
  const bytes = Uint8Array.from(atob(entry.detail), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @param {Entry} entry */
const titleOf = (entry) => (entry.variant ? `${entry.name} [${entry.variant}]` : entry.name);

/** @param {string} text */
const searchable = (text) => text.normalize("NFKC").toLowerCase();

/**
 * @param {Entry} entry
 * @param {string[]} more
 */
const wordsOf = (entry, more) => searchable([titleOf(entry), entry.file, entry.description, entry.remark, entry.tags, more].flat().join("\n"));

/**
 * @param {Entry} entry
 * @returns {Item}
 */
function scenarioItem(entry) {
  const { label, tone } = statuses[entry.status];
  const body = make("div", "body");
  const element = make("details", `scenario ${tone}`,
    make("summary", "", make("span", "badge", label), make("b", "", titleOf(entry)), make("span", "quiet", entry.file), make("span", "time", entry.status !== "skipped" && brief(entry.durationMs))),
    body);
  element.open = entry.status === "failed";
  let filled = false;
  const fill = async () => {
    if (filled || !element.open) return;
    filled = true;
    const { result, pictures } = await unpack(entry);
    const facts = [entry.compatibility && `OpenCode ${entry.compatibility.version}`, entry.tags && `Tags: ${entry.tags.join(", ")}`];
    body.append(make("div", "",
      [entry.description, entry.remark].map((text) => text && make("p", "", text)),
      make("p", "quiet", facts.filter(Boolean).join(" · ")),
      (entry.videos ?? []).map(({ name, href }) => make("p", "", Object.assign(make("a", "link", `▶ Watch ${name}`), { href }))),
      attemptView(result, pictures),
      entry.rerun && [make("h3", "", "To run it again"), make("pre", "command", entry.rerun)]));
  };
  watch(body, (near) => near && fill());
  const more = [...(entry.failures ?? []).map((failure) => failure.text), ...(entry.shots ?? []).map((shot) => shot.name)];
  return { entry, element, words: wordsOf(entry, more) };
}

const scenarios = entries.map(scenarioItem);

/** @type {(Item & {slide: Slide})[]} */
const shots = [];

/**
 * @param {Item} scenario
 * @param {Shot} shot
 */
function addShot({ entry, element: row }, shot) {
  const title = `${titleOf(entry)}: ${shot.name}`;
  const picture = async () => (await unpack(entry)).pictures[shot.picture];
  const placeholder = () => screenFrame(shot.cols, shot.rows);
  const slide = {
    title,
    draw() {
      const frame = placeholder();
      picture().then((unpacked) => frame.replaceWith(screenView(unpacked)));
      return [frame, entry.description && make("p", "", entry.description)];
    },
  };
  const enlarge = button("enlarge", () => {
    const slides = shots.filter((item) => !item.element.hidden).map((item) => item.slide);
    showSlide(slides, slides.indexOf(slide));
  }, placeholder());
  enlarge.ariaLabel = `Enlarge: ${visible(title)}`;
  // A drawing takes megabytes, so only those near the window are kept.
  let wanted = false;
  watch(enlarge, async (near) => {
    wanted = near;
    const unpacked = near && (await picture());
    enlarge.replaceChildren(unpacked && wanted ? screenView(unpacked, { small: true }) : placeholder());
  });
  const openScenario = () => {
    showView(false);
    Object.assign(row, { open: true }).scrollIntoView();
  };
  const { label, tone } = statuses[entry.status];
  const element = make("figure", tone, enlarge, make("figcaption", "",
    make("h3", "", shot.name, entry.status !== "passed" && make("span", "badge", ` · ${label}`)),
    button("link", openScenario, titleOf(entry)),
    (shot.status === "mismatched" || shot.status === "missing") && make("p", "badge", `It ${goldenWords[shot.status]}.`),
    entry.description && make("p", "quiet", entry.description)));
  shots.push({ entry, element, slide, words: wordsOf(entry, [shot.name]) });
  return element;
}

function buildGallery() {
  /** @param {Item} item */
  const folderOf = ({ entry }) => entry.file.slice(0, entry.file.lastIndexOf("/") + 1) || "./";
  const order = new Intl.Collator("en", { numeric: true }).compare;
  const pictured = scenarios.filter(({ entry }) => entry.shots).sort((a, b) =>
    order(folderOf(a), folderOf(b)) || order(a.entry.file, b.entry.file) || order(a.entry.variant ?? "", b.entry.variant ?? ""));
  for (const folder of new Set(pictured.map(folderOf))) {
    const figures = pictured.filter((item) => folderOf(item) === folder).flatMap((item) => (item.entry.shots ?? []).map((shot) => addShot(item, shot)));
    byId("gallery").append(make("section", "", make("h2", "", folder), make("div", "shots", figures)));
  }
}

function applyFilter() {
  const terms = searchable(search.value).split(/\s+/), inGallery = !byId("gallery").hidden;
  for (const { entry, words, element } of [...scenarios, ...shots]) {
    element.hidden = (only !== undefined && entry.status !== only) || !terms.every((term) => words.includes(term));
  }
  for (const section of byId("gallery").querySelectorAll("section")) section.hidden = !section.querySelector("figure:not([hidden])");
  const items = inGallery ? shots : scenarios;
  byId("nothing").hidden = items.some((item) => !item.element.hidden);
  byId("nothing").textContent = items.length > 0 ? "Nothing fits this search and filter."
    : inGallery ? "There are no screenshots. A scenario takes one with the screenshot step." : "No scenarios ran.";
}

/** @param {boolean} gallery */
function showView(gallery) {
  if (gallery && shots.length === 0) buildGallery();
  byId("gallery").hidden = !gallery;
  byId("results").hidden = gallery;
  byId("show-gallery").ariaPressed = String(gallery);
  byId("show-results").ariaPressed = String(!gallery);
  applyFilter();
}

/**
 * @param {Status | undefined} status
 * @param {string} text
 */
function filterButton(status, text) {
  const filter = button(status ? statuses[status].tone : "", () => {
    only = status;
    for (const other of byId("filters").children) other.ariaPressed = String(other === filter);
    applyFilter();
  }, text);
  filter.ariaPressed = String(status === only);
  return filter;
}

function showHeader() {
  const { passed, failed, flaky } = run.counts;
  const all = entries.length === 1 ? "1 scenario" : `${entries.length} scenarios`;
  const verdict = (failed > 0 ? `${failed} of ${all} failed` : incomplete ? "The run is incomplete" : `${passed} of ${all} passed`) + (flaky > 0 ? `, ${flaky} flaky` : "");
  document.title = `${verdict} · drive`;
  Object.assign(byId("verdict"), { textContent: verdict, className: failed > 0 ? "bad" : incomplete || flaky > 0 || passed === 0 ? "warn" : "good" });
  const started = new Date(run.started).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
  byId("facts").textContent = visible([started, `took ${brief(run.durationMs)}`, run.shard && `shard ${run.shard}`, `drive ${run.drive}`].filter(Boolean).join(" · "));
  byId("incomplete").hidden = !incomplete;
  byId("filters").append(filterButton(undefined, `All ${entries.length}`));
  for (const [status, { label, count }] of Object.entries(statuses)) {
    if (count > 0) byId("filters").append(filterButton(/** @type {Status} */ (status), `${label} ${count}`));
  }
}

showHeader();
for (const { element } of scenarios) byId("results").append(element);
search.oninput = applyFilter;
byId("show-results").onclick = () => showView(false);
byId("show-gallery").onclick = () => showView(true);
showView(location.hash === "#gallery");
