LINES = ["type rent=700;", "type tax={tax};", "key ctrl+s", "done 740"]


def act(turn):
    asked = [{"role": "user", "content": ["What comes next? <b>Be brief.</b>", turn.screenshot]}]
    with turn.span("planner", input=asked, model="mine") as span:
        span.output = LINES[turn.round - 1].format(**turn.params)
        span.usage = {"input": 100, "output": 5, "cost": 0.25}
        with turn.span("lookup", tries=2):
            print("looked up round", turn.round)
    turn.mark("The text", box=(10, 20, 300, 60))
    return span.output
