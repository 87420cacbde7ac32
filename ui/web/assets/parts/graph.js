// A playbook's states from top to bottom, as in the file. Jumps ahead pass on the right, and loops on the left.
/** @import {Diagram, GraphNode, Shape} from "../types.js" */
import { h, svg } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";

const laneWidth = 11;
const mostLanes = 7;

/** @type {Record<string, string>} */
const actionIcons = {
  "": "branch", run: "terminal", tool: "tool", llm: "chat", agent: "spark", playbook: "playbook", value: "value", set: "value",
  ask: "question", wait: "waiting", parallel: "parallel", states: "playbook", fail: "warning",
};

/** @typedef {{from: number, to: number, kind: string, lane: number}} Route lane 0 is straight down, and the left ones are negative */

/** @param {Diagram} diagram */
function routesOf({ nodes }) {
  /** @type {Route[]} */
  const routes = nodes.flatMap(({ edges = [] }, from) =>
    edges.toSorted((a, b) => Number(a.kind !== "next") - Number(b.kind !== "next"))
      .filter((edge, at, all) => all.findIndex((other) => other.to === edge.to) === at)
      .map(({ to, kind }) => ({ from, to, kind, lane: 0 })));
  /** @type {Map<number, Route[]>} */
  const lanes = new Map();
  const overlap = (/** @type {Route} */ a, /** @type {Route} */ b) =>
    a.to !== b.to && Math.min(a.from, a.to) < Math.max(b.from, b.to) && Math.min(b.from, b.to) < Math.max(a.from, a.to);
  for (const route of routes.filter((r) => r.to !== r.from + 1).sort((a, b) => Math.abs(a.to - a.from) - Math.abs(b.to - b.from))) {
    const side = route.to > route.from ? 1 : -1;
    for (route.lane = side; Math.abs(route.lane) < mostLanes && lanes.get(route.lane)?.some((other) => overlap(route, other)); ) route.lane += side;
    lanes.set(route.lane, [...(lanes.get(route.lane) ?? []), route]);
  }
  return routes;
}

/** @param {Route} route @param {HTMLElement[]} boxes @param {HTMLElement} column */
function stroke({ from, to, lane }, boxes, column) {
  const a = boxes[from], b = boxes[to], bottom = a.offsetTop + a.offsetHeight;
  if (!lane) return `M${a.offsetLeft + a.offsetWidth / 2} ${bottom}V${b.offsetTop - 1}m-3.5 -4l3.5 4l3.5 -4`;
  const side = Math.sign(lane), edge = (/** @type {HTMLElement} */ box) => box.offsetLeft + (side > 0 ? box.offsetWidth : 0);
  const x = edge(column) + lane * laneWidth + side * 5, start = bottom - 12, end = b.offsetTop + Math.min(13, b.offsetHeight / 2), turn = 6 * Math.sign(end - start);
  return `M${edge(a)} ${start}H${x - side * 6}q${side * 6} 0 ${side * 6} ${turn}V${end - turn}q0 ${turn} ${-side * 6} ${turn}H${edge(b) + side}m${side * 4} -3.5l${-side * 4} 3.5l${side * 4} 3.5`;
}

/** @param {Shape} shape @param {(node: GraphNode) => void} [choose] */
export function graph(shape, choose) {
  /** @type {Map<string, HTMLElement>} */
  const byPath = new Map();

  /** @param {GraphNode} node @param {Diagram} diagram @returns {HTMLElement} */
  function state(node, diagram) {
    const { edges = [] } = node;
    const rules = edges.filter((edge) => edge.if || edge.kind === "error").map((edge) =>
      h(`div.rule.${edge.kind}`, { title: edge.if }, h("code", {}, edge.if?.replace(/^\$\{\{\s*|\s*\}\}$/g, "") ?? t("on error")), h("span", {}, `→ ${diagram.nodes[edge.to]?.name ?? t("end")}`)));
    const flag = (/** @type {string} */ picture, /** @type {string} */ title) => h("span.flag", { title, role: "img", "aria-label": title }, icon(picture));
    const head = h(choose ? "button.head" : "div.head", { title: node.summary, onclick: () => choose?.(node) },
      h("span.action", {}, icon(actionIcons[node.action]), icon("running")), h("b", {}, node.name), h("span.detail", {}, node.summary),
      edges.some((edge) => edge.kind === "skipped") && flag("branch", t("May be skipped")), node.for_each && flag("loop", t("For each item")), node.verified && flag("verified", t("Verified")));
    const element = h("div.state", { "data-state": node.path }, head, node.inner && machine(node.inner, false), rules);
    byPath.set(node.path, element);
    return element;
  }

  /** @param {Diagram} diagram @param {boolean} isOutermost */
  function machine(diagram, isOutermost) {
    const boxes = diagram.nodes.map((node) => state(node, diagram));
    if (diagram.parallel) return h("div.branches", {}, boxes);
    let routes = routesOf(diagram);
    if (isOutermost || routes.some((route) => route.lane && route.to === boxes.length)) boxes.push(h("div.terminal", {}, t("end")));
    else routes = routes.filter((route) => route.to < boxes.length);
    const lanes = routes.reduce((most, route) => Math.max(most, Math.abs(route.lane)), 0), lines = svg("svg", { class: "edges", "aria-hidden": "true" });
    const element = h("div.machine", { style: { "--lanes": `${lanes && lanes * laneWidth + 8}px` } }, boxes, lines);
    new ResizeObserver(() => lines.replaceChildren(...routes.map((route) => svg("path", { class: route.kind, d: stroke(route, boxes, boxes[0]) })))).observe(element);
    return element;
  }

  const element = h("div.graph", {}, shape.main && machine(shape.main, true), shape.finally && [h("h3", {}, "finally"), machine(shape.finally, false)]);
  /** Shows how each state stands. @param {Record<string, string>} states */
  const light = (states) => {
    element.classList.add("lit");
    for (const [path, box] of byPath) {
      const status = Object.hasOwn(states, path) ? states[path] : "";
      if (box.dataset.status !== status && status === "running") box.firstElementChild?.scrollIntoView({ block: "nearest" });
      box.dataset.status = status;
    }
  };
  return { element, light };
}
