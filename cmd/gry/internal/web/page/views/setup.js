import { explain, get, newest, post, withQuery } from "../api.js";
import { capital, field, fill, h, problemLine, select, sentence } from "../dom.js";
import { drawScene } from "../draw/scene.js";
import { token } from "../draw/seats.js";
import { picker } from "./picker.js";

const person = { name: "human", label: "You", note: "" }, usualLevel = 1;

export async function setup({ root, query, signal, remember }) {
  let typed = query.get("game") ?? "checkers", rules = null, valid = false, looking, starting = false;
  // wanted names each seat's player, with any options, and lasts while the game changes.
  const wanted = query.getAll("seat"), linked = query.get("agent");
  let players = [];
  const problem = problemLine(), seats = h("div", { class: "stack" }), preview = h("div", { class: "stage preview" });
  const seed = h("input", { id: "seed", type: "text", inputmode: "numeric", placeholder: "a new one", size: 10, autocomplete: "off" });
  const start = h("button", { id: "start", class: "primary" }, "Start");
  const change = h("a", {}, "Change the rules");
  const fail = error => { problem.textContent = explain(error); };

  const look = newest(name => get("rules", { name, agents: true }), answer => {
    problem.textContent = answer.problem ? sentence(answer.problem) : "";
    valid = !answer.problem;
    start.ariaDisabled = String(!valid);
    preview.classList.toggle("stale", !valid);
    if (!valid) return;
    rules = answer;
    change.href = withQuery("#/rules", { name: rules.draft });
    root.dataset.game = rules.name;
    fill(preview, drawScene(rules.start));
    drawSeats();
  }, error => {
    valid = false; // or Start would take the game from before
    fail(error);
  });

  const names = () => players.map(({ name, options }) => options ? `${name}:${options}` : name);
  const keep = () => remember({ game: rules.draft, agent: linked, seat: wanted.length > 0 ? names() : null });

  function choosePlayer(seat, player) {
    players[seat] = player;
    wanted[seat] = names()[seat];
    keep();
  }

  function drawSeats() {
    const levels = (rules.levels ?? []).map(({ name, title, agent, note }) => ({ name, label: `${capital(name)}: ${title}`, note: `${note} It is ${agent}.` }));
    const offers = [person, ...levels, ...rules.agents], count = rules.start.seats.length;
    const usual = seat => seat === 0 && (count > 1 || !linked) ? person.name : linked;
    players = rules.start.seats.map((_, seat) => asPlayer(wanted[seat], offers) ?? asPlayer(usual(seat), offers) ?? { name: levels[usualLevel]?.name ?? "scripted" });
    keep();
    fill(seats, players.map(({ name, options }, seat) => {
      const offer = offers.find(offer => offer.name === name);
      const list = select(offers.map(({ name, label }) => [name, label ?? name]), name,
        name => { choosePlayer(seat, { name }); drawSeats(); }, { id: `seat-${seat}`, "data-key": `seat ${seat}`, "aria-label": `Seat ${seat}` });
      const box = offer.example && h("input", {
        id: `options-${seat}`, type: "text", value: options, placeholder: offer.example, autocapitalize: "off", spellcheck: "false",
        "aria-label": `Options of seat ${seat}`, oninput: event => choosePlayer(seat, { name, options: event.target.value.trim() }),
      });
      return h("div", {}, h("div", { class: "seat-choice" }, token(seat, rules.start), list, box), offer.note && h("p", { class: "note indented" }, offer.note));
    }), linked && !asPlayer(linked, offers) && h("p", { id: "misfit", class: "note" }, `${linked} is not offered for this game. Choose a game that it fits.`));
  }

  async function begin(event) {
    event.preventDefault();
    await (valid ? looking : choose(typed));
    if (!valid || starting) return;
    starting = true;
    start.textContent = names().some(name => name.startsWith("optimal")) ? "Solving the game…" : "Starting…";
    try {
      const { id } = await post("tables", { game: rules.draft, seats: names(), seed: seed.value.trim() });
      if (root.isConnected) location.hash = withQuery("#/game", { id, game: rules.draft });
    } catch (error) {
      fail(error);
      starting = false;
      start.textContent = "Start";
    }
  }

  const choose = text => looking = look(typed = text);
  fill(root, h("h1", {}, "Play a game"), h("div", { class: "split form-first" },
    h("form", { class: "card stack", onsubmit: begin },
      (await picker(typed, choose, signal)).element,
      h("h2", {}, "Seats"), seats,
      h("p", { class: "note" }, "Give every seat to an agent to watch."),
      problem,
      h("div", { class: "row" }, field("Seed", seed), start, change)),
    preview));
  await choose(typed);
}

// asPlayer parts an agent's name from its options, if it is on offer.
function asPlayer(text, offers) {
  const name = offers.map(offer => offer.name).findLast(name => text === name || text?.startsWith(`${name}:`));
  return name && { name, options: text.slice(name.length + 1) };
}
