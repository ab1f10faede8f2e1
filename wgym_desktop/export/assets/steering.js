// The bar under the live desktop: a hint and the held action. After a takeover, the mouse and the keyboard.

const BUTTONS = ["left", "middle", "right", "back", "forward"];
const ONLY_MODIFY = ["Control", "Alt", "Shift", "Meta", "AltGraph", "CapsLock", "NumLock", "Dead", "Process", "Unidentified"];

class Steering {
  /** `send` posts a command with a text, and gives a promise. */
  constructor(viewer, screen, send) {
    const field = (name, enter) => {
      const input = set(el("input"), { "aria-label": name, placeholder: name });
      input.onkeydown = (event) => void (event.key === "Enter" && enter());
      return input;
    };
    const say = (name, input) => {
      this.problem.textContent = "";
      send(name, input.value).then(
        () => input === this.words && (input.value = ""),
        (error) => (this.problem.textContent = error.message),
      );
    };
    const [perform, hint] = [() => say("perform", this.action), () => this.words.value.trim() && say("hint", this.words)];
    [this.action, this.words] = [field("The paused action", perform), field("A hint for the agent's next turn", hint)];
    this.held = el("div.bar", this.action, button("Perform", perform), button("Reject", () => say("reject", this.words)));
    this.problem = set(el("p.bad"), { role: "alert" });
    this.node = el("div.steering", el("div.bar", this.held, el("div.bar", this.words, button("Send hint", hint))), this.problem);
    Object.assign(this, { send, screen, desktop: viewer.canvas.parentNode, inputs: [], taken: false, wheel: [0, 0] });
    this.listen();
  }

  show(live, isFollowing) {
    const taken = Boolean(live?.taken && live.lends && isFollowing);
    this.node.hidden = !live?.helps || live.taken || live.stopping;
    this.held.hidden = !live?.held;
    if (live?.held !== this.line) this.action.value = (this.line = live?.held) || "";
    this.desktop.classList.toggle("taken", taken);
    if (taken && !this.taken) set(this.desktop, { tabindex: 0 }).focus();
    this.taken = taken;
  }

  listen() {
    const point = ({ clientX, clientY }) => {
      const [box, [width, height]] = [this.desktop.getBoundingClientRect(), this.screen];
      const [x, y] = [((clientX - box.left) / box.width) * width, ((clientY - box.top) / box.height) * height];
      return { x: clamp(Math.floor(x), 0, width - 1), y: clamp(Math.floor(y), 0, height - 1) };
    };
    const held = (event) => [(event.ctrlKey || event.metaKey) && "ctrl", event.altKey && "alt", event.shiftKey && "shift"].filter(Boolean);
    const move = (event) => ({ type: "move", ...point(event) });
    const handlers = {
      pointermove: (event) => [move(event)],
      pointerdown: (event) => {
        this.desktop.setPointerCapture(event.pointerId);
        this.desktop.focus();
        return [move(event), { type: "mouse_down", button: BUTTONS[event.button], modifiers: held(event) }];
      },
      pointerup: (event) => [move(event), { type: "mouse_up", button: BUTTONS[event.button] }],
      contextmenu: () => [],
      dblclick: () => [],
      wheel: (event) => {
        const turned = [event.deltaX, event.deltaY].map((delta, axis) => this.wheel[axis] + delta / (event.deltaMode ? 3 : 100));
        const [dx, dy] = turned.map(Math.trunc);
        this.wheel = [turned[0] - dx, turned[1] - dy];
        return dx || dy ? [{ type: "scroll", ...point(event), dx, dy, modifiers: held(event) }] : [];
      },
      keydown: (event) => {
        const [{ key }, keys] = [event, event.getModifierState("AltGraph") ? [] : held(event)];
        if (key === "Escape" && keys.join() === "shift") this.send("hand_back");
        else if (!keys.length && ["Enter", "Tab"].includes(key)) return [{ type: "type", text: key === "Tab" ? "\t" : "\n" }];
        else if ([...key].length === 1 && ["", "shift"].includes(keys.join())) return [{ type: "type", text: key }];
        else if (!ONLY_MODIFY.includes(key)) return [{ type: "key", keys: [...keys, key === " " ? "space" : key].join("+") }];
        return [];
      },
    };
    for (const [name, inputsOf] of Object.entries(handlers)) {
      const pass = (event) => {
        if (!this.taken) return;
        event.preventDefault();
        event.stopPropagation();
        this.inputs.push(...inputsOf(event));
        this.flush();
      };
      this.desktop.addEventListener(name, pass, { passive: false });
    }
  }

  /** One request at a time, so that they arrive in order. */
  async flush() {
    if (this.flushing) return;
    this.flushing = true;
    while (this.inputs.length) await this.send("input", JSON.stringify(this.inputs.splice(0))).catch(() => {});
    this.flushing = false;
  }
}
