"""What a reader does with the page, and sees of it."""

import json
import re

from chromium import Chromium

NANOSECONDS = {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9, "": 0}


class Tab(Chromium):
    def events_of(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    def each(self, selector, expression):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map((it) => {expression})")

    def texts(self, selector):
        return self.each(selector, "it.textContent")

    def box(self, selector):
        return self.each(selector, "it.getBoundingClientRect().toJSON()")[0]

    def is_in_view(self, selector):
        box = self.box(selector)
        return box["top"] >= 0 and box["bottom"] <= self.evaluate("innerHeight") + 1

    def mouse(self, kind, x, y, **more):
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **more)

    def drag(self, start, end, clicks=1):
        self.mouse("mouseMoved", *start)
        self.mouse("mousePressed", *start, button="left", clickCount=clicks)
        self.mouse("mouseMoved", *end, button="left")
        self.mouse("mouseReleased", *end, button="left", clickCount=clicks)
        self.await_frame()

    def click(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'nearest'}})")
        box = self.box(selector)
        point = box["x"] + 5, box["y"] + 5
        self.drag(point, point)

    def press(self, *keys):
        for key in keys:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key)
        self.await_frame()

    def view(self):
        """The timeline's first instant and its span."""
        times = re.findall(r"([\d.]+) ?([nµm]?s|)", self.texts("#view")[0])
        span, start = (float(number) * NANOSECONDS[unit] for number, unit in times)
        return start, span

    def canvas_row(self, y):
        """Its pixels as RGBA. They are read from a copy, or Chromium would log a warning."""
        values = self.evaluate(f"""{{
            const canvas = document.querySelector("canvas");
            const copy = new OffscreenCanvas(canvas.width, 1).getContext("2d");
            copy.drawImage(canvas, 0, {-y});
            [...copy.getImageData(0, 0, canvas.width, 1).data];
        }}""")
        return [values[at : at + 4] for at in range(0, len(values), 4)]

    def facts(self, selector):
        return dict(zip(self.texts(f"{selector} dt"), self.texts(f"{selector} dd"), strict=True))
