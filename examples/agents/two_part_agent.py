"""An agent for examples/raise-price, with a flaw. Its planner and its grounder stand in for models."""

import random

PROMPT = "You work in DB Browser. Say the next thing to do."
PLAN = ["click Browse Data", "click the price of Bolt", r"type 12\n", "key ctrl+s", "done"]

TOLERANCE = 30
"""How far a cell may be from a row, in pixels, and still be taken for a part of it."""


class Agent:
    def __init__(self):
        self.done = []

    def restore(self, past):
        self.done = [each["reasoning"] for each in past]

    def act(self, turn):
        step = self.plan(turn)
        self.done.append(step)
        action = self.ground(turn, step.removeprefix("click ")) if step.startswith("click") else step
        return {"actions": [action], "reasoning": step}

    def plan(self, turn):
        messages = [
            {"role": "system", "content": turn.params.get("prompt", PROMPT)},
            {"role": "user", "content": turn.instruction},
            *({"role": "assistant", "content": step} for step in self.done),
        ]
        with turn.span("planner", input=messages) as span:
            span.output = PLAN[len(self.done)]
        return span.output

    def ground(self, turn, target):
        question = [{"role": "user", "content": [f"Where is {target}?", turn.screenshot]}]
        with turn.span("grounder", input=question) as span:
            found = candidates(turn.widgets(), target, int(turn.params.get("tolerance", TOLERANCE)))
            for widget, score in found:
                print(f"{widget.name} at {widget.centre} scores {score:.2f}")
                turn.mark(f"{widget.name}: {score:.2f}", box=widget.box)
            [(widget, _)] = random.choices(found, weights=[score for _, score in found])
            span.output = "click {} {}".format(*widget.centre)
        return span.output


def candidates(widgets, target, tolerance):
    """Each widget that could be meant, with a score. A cell is named as in "the price of Bolt"."""
    column, _, row = target.removeprefix("the ").partition(" of ")
    named = {widget.name: widget for widget in reversed(widgets)}
    if not row:
        return [(named[target], 1)]
    (x, _), (_, y) = named[column].centre, named[row].centre
    cells = [each for each in widgets if each.role == "table cell" and each.box[0] <= x < each.box[2]]
    near = [each for each in cells if abs(each.centre[1] - y) <= tolerance]
    return [(each, 1 if each.box[1] <= y < each.box[3] else 2 / 3) for each in near]
