// Shows one scenario. The types are those of results.schema.json, but a screen is a key of Pictures.

/**
 * @typedef {"passed" | "failed" | "flaky" | "known-failure" | "skipped" | "interrupted"} Status
 * @typedef {"matched" | "mismatched" | "missing" | "created" | "updated" | "unused" | "removed" | "saved"} GoldenStatus
 * @typedef {{number: number, depth?: number, text: string, position: string}} Step
 * @typedef {{id: string, tool: string, input: string}} ToolCall
 * @typedef {{name: string, path?: string, status: GoldenStatus, actual?: string, expected?: string, diff?: string}} Golden
 * @typedef {object} RunEvent
 * @property {number} atMs
 * @property {Step} [begin]
 * @property {{number: number, failed?: boolean, screen?: string}} [end]
 * @property {{number: number, kind: string, subagent?: boolean, system?: string, news: string, tools?: string[]}} [request]
 * @property {{request: number, text?: string, reasoning?: string, toolCalls?: ToolCall[], end: string}} [reply]
 * @property {ToolCall} [call]
 * @property {{id: string, status: string, output?: string}} [settled]
 * @property {Golden} [golden]
 * @property {{source: string, text: string}} [log]
 * @typedef {object} Result
 * @property {string} name
 * @property {string} [description]
 * @property {string[]} [tags]
 * @property {string} file
 * @property {string} [variant]
 * @property {Status} status
 * @property {number} durationMs
 * @property {{summary: string, text: string}[]} [failures]
 * @property {string} [rerun]
 * @property {{version: string}} [compatibility]
 * @property {string[]} [refusedHosts]
 * @property {{kind: string, path: string}[]} [artifacts]
 * @property {RunEvent[]} [events]
 * @property {Result[]} [earlier]
 * @typedef {Record<string, Picture>} Pictures
 * @typedef {Step & {from: number, to?: number, failed?: boolean, screen?: string, during: RunEvent[]}} PlayedStep
 * @typedef {{title: string, draw: () => Child[]}} Slide
 */

/** @type {Record<GoldenStatus, string>} */
const goldenWords = {
  matched: "matches its golden",
  mismatched: "differs from its golden",
  missing: "has no golden yet",
  created: "became a new golden",
  updated: "replaced its golden",
  unused: "is a golden that no step names; -update removes it",
  removed: "was an unused golden, and was removed",
  saved: "was saved",
};

/** @param {number} ms */
function brief(ms) {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 60000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60000)} min ${Math.floor(ms / 1000) % 60} s`;
}

/**
 * @param {string} className
 * @param {() => void} onclick
 * @param {Child[]} children
 */
const button = (className, onclick, ...children) => Object.assign(make("button", className, children), { onclick });

/**
 * A closed section, whose content is made when it is first opened.
 * @param {string} title
 * @param {() => Child[]} content
 */
function fold(title, content) {
  const details = make("details", "fold", make("summary", "", title));
  details.addEventListener("toggle", () => details.append(make("div", "", content())), { once: true });
  return details;
}

/**
 * Enlarges one of some slides, and lets the reader leaf through them.
 * @param {Slide[]} slides
 * @param {number} index
 */
function showSlide(slides, index) {
  const viewer = /** @type {HTMLDialogElement} */ (byId("viewer"));
  /** @param {number} by */
  const leaf = (by) => showSlide(slides, (index + by + slides.length) % slides.length);
  byId("viewer-title").replaceChildren(visible(slides[index].title));
  byId("viewer-body").replaceChildren(make("div", "", slides[index].draw()));
  byId("viewer-previous").onclick = () => leaf(-1);
  byId("viewer-next").onclick = () => leaf(1);
  byId("viewer-close").onclick = () => viewer.close();
  viewer.onkeydown = ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") leaf(key === "ArrowLeft" ? -1 : 1);
  };
  if (!viewer.open) viewer.showModal();
}

/**
 * @param {Golden} golden
 * @param {Pictures} pictures
 */
function comparison(golden, pictures) {
  const actual = pictures[golden.actual ?? ""], expected = pictures[golden.expected ?? ""];
  /** @type {[string, Picture, Picture?][]} */
  const sides = expected ? [["Expected", expected], ["Actual", actual], ["Difference", actual, expected]] : [["Actual", actual]];
  const slides = sides.map(([side, picture, against]) => ({ title: `${side}: ${golden.name}`, draw: () => [screenView(picture, { against })] }));
  const figures = sides.map(([side, picture, against], i) => {
    const enlarge = button("enlarge", () => showSlide(slides, i), screenView(picture, { against, small: true }));
    enlarge.ariaLabel = `Enlarge: ${side}`;
    return make("figure", "", make("figcaption", "quiet", side), enlarge);
  });
  return make("section", "", make("h3", "", `The screenshot “${golden.name}” ${goldenWords[golden.status]}`), make("div", "comparison", figures));
}

/**
 * What the model or a tool did, or false for any other event.
 * @param {RunEvent} event
 * @param {RunEvent[]} all
 */
function exchange(event, all) {
  /** @type {(className: string, title: string, ...content: (Child | Child[])[]) => HTMLElement} */
  const card = (className, title, ...content) =>
    make("div", `event ${className}`, make("p", "", make("b", "", title), make("span", "time", `at ${brief(event.atMs)}`)), ...content);
  /** @type {(text?: string, label?: string) => Child[]} */
  const block = (text, label) => (text ? [label && make("p", "quiet", label), make("pre", "", text)] : []);
  const { request, reply, call, settled } = event;
  if (request) {
    const { tools } = request;
    const system = all.slice(0, all.indexOf(event) + 1).findLast((earlier) => earlier.request?.system)?.request?.system;
    return card("request", `Sent to the model (request ${request.number}, ${request.kind}${request.subagent ? ", subagent" : ""})`,
      block(request.news),
      system && fold("System prompt", () => block(system)),
      tools && fold(`Tools offered (${tools.length})`, () => block(tools.join(", "))));
  }
  if (reply) {
    return card("reply", `The model’s reply to request ${reply.request}`,
      block(reply.reasoning, "Reasoning"),
      block(reply.text, reply.reasoning && "Answer"),
      (reply.toolCalls ?? []).flatMap(({ tool, input }) => [make("p", "quiet", `Calls the tool ${tool}`), ...block(input)]),
      make("p", "quiet", `Ended with: ${reply.end}`));
  }
  if (call) return card("call", `The tool ${call.tool} was called`, block(call.input));
  if (!settled) return false;
  const tool = all.slice(0, all.indexOf(event)).findLast((earlier) => earlier.call?.id === settled.id)?.call?.tool;
  return card("call", `The call of ${tool ?? settled.id} ${settled.status === "cancelled" ? "was " : ""}${settled.status}`, block(settled.output));
}

/** @param {RunEvent} event */
const isExchange = (event) => Boolean(event.request || event.reply || event.call || event.settled);

/**
 * The steps in the order that they began, each with the screen that it left.
 * @param {RunEvent[]} events
 */
function playedSteps(events) {
  /** @type {PlayedStep[]} */
  const steps = [];
  /** @type {Map<number, PlayedStep>} */
  const open = new Map();
  /** @type {string | undefined} */
  let screen;
  for (const event of events) {
    if (event.begin) {
      const step = { ...event.begin, from: event.atMs, screen, during: [] };
      steps.push(step);
      open.set(step.number, step);
    } else if (event.end) {
      screen = event.end.screen ?? screen;
      Object.assign(open.get(event.end.number) ?? {}, { to: event.atMs, failed: event.end.failed, screen });
      open.delete(event.end.number);
    } else if (isExchange(event)) {
      for (const step of open.size > 0 ? open.values() : steps.slice(-1)) step.during.push(event);
    }
  }
  return steps;
}

/**
 * @param {RunEvent[]} events
 * @param {Pictures} pictures
 */
function timeline(events, pictures) {
  const steps = playedSteps(events);
  if (steps.length === 0) return false;
  const start = steps[0].from, end = steps.reduce((latest, step) => Math.max(latest, step.to ?? step.from), start + 1);
  const buttons = steps.map((step, i) => {
    const bar = make("span", "");
    bar.style.marginLeft = `min(100% - 3px, ${(100 * (step.from - start)) / (end - start)}%)`;
    bar.style.width = `${(100 * ((step.to ?? end) - step.from)) / (end - start)}%`;
    const time = step.to === undefined ? "unfinished" : `${step.failed ? "failed, " : ""}${brief(step.to - step.from)}`;
    const caption = !step.failed && /^mark: (?:\{label: (.*)\}|(.*))$/s.exec(step.text)?.slice(1).join("");
    const row = button(step.failed ? "step bad" : caption ? "step mark" : "step", () => choose(i),
      make("span", "quiet", String(step.number)), caption ? make("b", "", caption) : make("code", "", step.text),
      make("span", "time", caption ? `at ${brief(step.from)}` : time), make("span", "track", bar));
    row.style.setProperty("--depth", String(step.depth ?? 0));
    row.tabIndex = -1;
    return row;
  });
  const list = make("div", "steps", buttons), stage = make("div", "stage");
  // The first failure to end is the innermost.
  const failed = events.find((event) => event.end?.failed)?.end?.number;
  let chosen = steps.findLastIndex((step) => failed === undefined || step.number === failed);

  /** @param {number} index */
  function choose(index) {
    Object.assign(buttons[chosen], { ariaCurrent: "false", tabIndex: -1 });
    chosen = Math.max(0, Math.min(index, steps.length - 1));
    Object.assign(buttons[chosen], { ariaCurrent: "true", tabIndex: 0 });
    const step = steps[chosen];
    stage.replaceChildren(make("div", "",
      step.screen ? screenView(pictures[step.screen]) : make("p", "quiet", "No screen was recorded at this step."),
      make("p", "quiet", `${step.to === undefined ? "Before" : "After"} step ${step.number}, at ${step.position}`),
      make("pre", "", step.text),
      step.during.map((event) => exchange(event, events))));
  }
  choose(chosen);
  requestAnimationFrame(() => (list.scrollTop = buttons[chosen].offsetTop - list.clientHeight / 2));
  const view = make("div", "timeline", list, stage);
  view.tabIndex = -1;
  view.onkeydown = (event) => {
    const target = { ArrowUp: chosen - 1, ArrowLeft: chosen - 1, ArrowDown: chosen + 1, ArrowRight: chosen + 1, Home: 0, End: Infinity }[event.key];
    if (target === undefined || event.altKey || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    choose(target);
    buttons[chosen].focus();
  };
  return make("section", "", make("h3", "", "Steps ", make("span", "quiet", "· click one, then use the arrow keys")), view);
}

/**
 * A failure's message, with the lines of a diff in colour.
 * @param {string} text
 */
const message = (text) =>
  make("pre", "message", text.split(/(?<=\n)/).map((line) => (/^[+-]/.test(line) ? make("span", line[0] === "+" ? "added" : "removed", line) : line)));

/**
 * @param {Result} result
 * @param {Pictures} pictures
 * @returns {Child[]}
 */
function attemptView(result, pictures) {
  const events = result.events ?? [], earlier = result.earlier ?? [];
  const goldens = events.flatMap((event) => event.golden ?? []);
  const files = [
    ...goldens.map(({ name, status, path }) => `“${name}” ${goldenWords[status]}${path ? `: ${path}` : ""}`),
    ...(result.artifacts ?? []).map(({ kind, path }) => `${kind}: ${path}`),
  ];
  const attempts = earlier.map((attempt, i) =>
    Object.assign(fold(`Attempt ${i + 1} of ${earlier.length + 1} failed: ${attempt.failures?.[0].summary ?? ""}`, () => attemptView(attempt, pictures)), { className: "fold bad" }));
  const flaky = result.status === "flaky";
  return [
    ...(result.failures ?? []).map((failure) => message(failure.text || failure.summary)),
    ...(flaky ? attempts : []),
    result.refusedHosts && make("p", "quiet", `Connections were refused to: ${result.refusedHosts.join(", ")}`),
    ...goldens.map((golden) => golden.actual && (golden.status === "mismatched" || golden.status === "missing") && comparison(golden, pictures)),
    timeline(events, pictures),
    events.some(isExchange) && fold("Everything the model and the tools did", () => events.map((event) => exchange(event, events))),
    ...events.map(({ log }) => log && fold(`Log: ${log.source}`, () => [make("pre", "", log.text)])),
    files.length > 0 && fold("Goldens and files", () => [make("p", "quiet", "These paths are on the machine that ran the scenario."), make("pre", "", files.join("\n"))]),
    ...(flaky ? [] : attempts),
  ];
}

