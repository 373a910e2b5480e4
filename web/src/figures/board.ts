// One space with its agents, its layers and its legend.

import { COLOURS, html, keepFitting, swatch } from "../dom";
import { brief } from "../format";
import type { Agent, Board, Throng } from "../protocol";
import { Unpacker } from "./packed";
import { MOST_SHAPES, Painter } from "./painting";
import { MOST_LAID_OUT, NetworkLayout, type Placed, sharesOf, spreadWithinCells, stepsTo } from "./placing";

const MOST_HEIGHT = 520;
/** The colours of layers, of which the first is green. Agents get these last. */
const HUES = [2, 5, 4, 6];
const AGENT_COLOURS = [0, 1, 3, 8, 9, 10, 7, 11, 6, 4, 5, 2];
/** Every label that the page has shown, so that a state keeps its colour from one run to the next. */
const LABELS: string[] = [];

/** A picture between its neighbours in time, which show where its agents are heading. */
export interface Moment {
  board: Board;
  before?: Board;
  after?: Board;
  /** How far the agents have gone towards the next picture. */
  share?: number;
  chosen?: Agent | null;
}

export class BoardView {
  private canvas = html("canvas", { role: "img", "aria-label": "The agents in their space" });
  private painter = new Painter(this.canvas);
  private legend = html("p", { class: "legend" });
  private layerKeys = html("p", { class: "legend" });
  private note = html("p", { class: "note" });
  private unpacker = new Unpacker();
  private network = new NetworkLayout();
  /** The labels that this board has shown, which its legend lists. */
  private labels = new Set<string>();
  /** The range that each layer has had, so that a shade means the same throughout. */
  private layers = new Map<string, { low: number; high: number; box: HTMLInputElement; text: Text }>();
  private crowds: Placed[] = [];
  private moment?: Moment;

  constructor(
    private host: HTMLElement,
    choose?: (agent: Agent) => void,
    signal?: AbortSignal,
  ) {
    host.append(this.legend, this.layerKeys, this.canvas, this.note);
    keepFitting(host, () => this.moment && this.show(this.moment), signal);
    this.layerKeys.addEventListener("change", () => this.moment && this.show(this.moment));
    if (!choose) return;
    this.canvas.style.cursor = "pointer";
    this.canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const agent = this.agentNear(offsetX, offsetY);
      if (agent) choose(agent);
    });
  }

  show(moment: Moment): void {
    const { board } = (this.moment = moment);
    if (!this.fit(board)) return;
    this.crowds = board.crowds.map((crowd, place) => this.place(crowd, place, moment));
    const count = this.crowds.reduce((sum, crowd) => sum + crowd.tints.length, 0);
    const isTangle = board.ground === "network" && count > MOST_LAID_OUT;
    this.painter.clear();
    this.shade(board);
    this.painter.rule(sharesOf(new Uint16Array(this.unpacker.buffer(board.lines))));
    if (board.ground === "network" && !isTangle) {
      const [ends, { places }] = [new Uint32Array(this.unpacker.buffer(board.edges)), this.crowds[0]];
      this.painter.rule(Float32Array.from({ length: 2 * ends.length }, (_, place) => places[2 * ends[place >> 1] + (place & 1)]));
    }
    const radius = this.drawAgents(board, count);
    for (const { kind, numbers, places } of this.crowds) {
      const agent = kind === moment.chosen?.kind ? numbers.indexOf(moment.chosen.number) : -1;
      if (agent >= 0) this.painter.ring(places[2 * agent], places[2 * agent + 1], radius);
    }
    this.count();
    const notes = [board.cropped && "There is too much here to draw it all.", isTangle && "This network is too large to draw its edges."];
    this.note.textContent = notes.filter(Boolean).join(" ");
  }

  /** Sizes the canvas. Returns false if there is no room for it. */
  private fit({ size: [across, up] }: Board): boolean {
    const width = Math.min(this.host.clientWidth, (MOST_HEIGHT * across) / up);
    if (!(width > 0)) return false;
    const [wide, high] = [width, (width * up) / across].map((side) => Math.round(Math.max(side, 8) * devicePixelRatio));
    if (this.canvas.width !== wide || this.canvas.height !== high) Object.assign(this.canvas, { width: wide, height: high });
    this.canvas.style.width = `${wide / devicePixelRatio}px`;
    return true;
  }

  private place(crowd: Throng, position: number, { board, before, after, share }: Moment): Placed {
    const arrays = (of: Throng): [Uint32Array, Uint16Array] => [new Uint32Array(this.unpacker.buffer(of.numbers)), new Uint16Array(this.unpacker.buffer(of.spots))];
    const [numbers, spots] = arrays(crowd);
    const isNetwork = board.ground === "network";
    const places = isNetwork ? this.network.places(numbers, new Uint32Array(this.unpacker.buffer(board.edges))) : sharesOf(spots);
    for (const label of crowd.labels) this.labels.add(label);
    const colours = crowd.labels.map((label) => this.colourOf(label));
    const placed: Placed = { kind: crowd.agent, numbers, places, colours, tints: new Uint8Array(this.unpacker.buffer(crowd.tints)) };
    const neighbour = (after ?? before)?.crowds[position];
    if (board.ground !== "plane" || !neighbour || numbers.length > MOST_SHAPES) return placed;
    const [steps, sign] = [stepsTo(placed, ...arrays(neighbour)), after ? 1 : -1];
    placed.headings = Float32Array.from(placed.tints, (_, agent) => {
      const [x, y] = [steps[2 * agent] * board.size[0], steps[2 * agent + 1] * board.size[1]];
      return x || y ? Math.atan2(sign * y, sign * x) : NaN;
    });
    if (after && share) steps.forEach((step, place) => (places[place] = (places[place] + share * step + 1) % 1));
    return placed;
  }

  private colourOf(label: string): number {
    if (!LABELS.includes(label)) LABELS.push(label);
    return AGENT_COLOURS[LABELS.indexOf(label) % COLOURS];
  }

  /** Returns the radius that they were drawn with. */
  private drawAgents({ ground, size }: Board, count: number): number {
    const { width, height } = this.canvas;
    const cell = width / size[0];
    const isGrid = ground === "grid";
    const radius = isGrid ? 0.45 * Math.min(cell, 30 * devicePixelRatio) : Math.min(0.25 * Math.sqrt((width * height) / count), 5 * devicePixelRatio);
    const isShared = isGrid && count <= MOST_SHAPES && spreadWithinCells(this.crowds, size);
    if (count > MOST_SHAPES || (isGrid && !isShared && count === size[0] * size[1])) {
      const grain = Math.max(1, Math.round(2 * radius));
      this.painter.plot(this.crowds, isGrid && cell >= 1 ? size : [Math.ceil(width / grain), Math.ceil(height / grain)]);
    } else {
      for (const crowd of this.crowds) this.painter.shapes(crowd, Math.max(radius, devicePixelRatio));
    }
    return radius;
  }

  private shade(board: Board): void {
    board.layers.forEach((layer, place) => {
      const known = this.layers.get(layer.name) ?? { ...layer, box: html("input", place < 2 ? { type: "checkbox", checked: "" } : { type: "checkbox" }), text: new Text() };
      if (!this.layers.has(layer.name)) this.layerKeys.append(html("label", {}, known.box, html("i", { class: `shade c${HUES[place]}` }), known.text));
      this.layers.set(layer.name, known);
      const [low, high] = ([known.low, known.high] = [Math.min(known.low, layer.low), Math.max(known.high, layer.high)]);
      known.text.data = `${layer.name}, ${brief(low, 3)}${high > low ? ` to ${brief(high, 3)}` : ""}`;
      const value = (level: number): number => layer.low + (level / 255) * (layer.high - layer.low);
      const strength = (level: number): number => (high > low ? (value(level) - low) / (high - low) : Number(high > 0));
      if (known.box.checked) this.painter.shade(new Uint8Array(this.unpacker.buffer(layer.levels)), layer.columns, HUES[place], strength);
    });
  }

  private count(): void {
    const counts = new Map([...this.labels].map((label) => [label, 0]));
    this.crowds.forEach(({ tints }, place) => {
      const own = new Uint32Array(256);
      for (const tint of tints) own[tint]++;
      this.moment?.board.crowds[place].labels.forEach((label, tint) => counts.set(label, (counts.get(label) ?? 0) + own[tint]));
    });
    const keys = [...counts].map(([label, count]) => swatch(this.colourOf(label), `${label} `, html("b", {}, brief(count))));
    this.legend.replaceChildren(...keys);
  }

  private agentNear(left: number, top: number): Agent | null {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    let [best, found]: [number, Agent | null] = [24, null];
    for (const { kind, numbers, places } of this.crowds) {
      numbers.forEach((number, agent) => {
        const distance = Math.hypot(places[2 * agent] * width - left, (1 - places[2 * agent + 1]) * height - top);
        if (distance <= best) [best, found] = [distance, { kind, number }];
      });
    }
    return found;
  }
}
