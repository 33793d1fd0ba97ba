"""The page in headless Chromium, under real input events."""

from pytest import approx
from samples import CALLS, COMMANDS, HOSTILE, SHOWN, UPLOAD

RUN = 10_500
NAMES_WIDTH = 200
QUEUE_Y, SECOND_LANE_Y = 72, 95


def point_at(tab, time, y):
    (start, span), box = tab.view(), tab.box("canvas")
    return box["x"] + NAMES_WIDTH + (time - start) / span * (box["width"] - NAMES_WIDTH), box["y"] + y


def opacity_at(tab, time, y):
    x = point_at(tab, time, y)[0] - tab.box("canvas")["x"]
    return tab.canvas_row(y)[int(x)][3] / 255


def test_the_figures_are_the_profiles(tab, write):
    tab.open(write(CALLS, COMMANDS)[0])
    assert tab.texts("#summary small") == ["10.0 µs in all, without the profiler's own 500 ns"]
    assert tab.facts("#summary") == {
        "kernels": "4.00 µs 40.0%",
        "transfers": "2.00 µs 20.0%",
        "builds": "1.00 µs 10.0%",
        "set-up": "1.00 µs 10.0%",
        "waits": "1.50 µs 15.0%",
        "idle": "500 ns 5.0%",
    }
    assert tab.texts(".warning") == ["Warning: the program ended with status 3.", "Warning: warning."]
    assert tab.texts("#advice .saving") == ["2.50 µs25.0%", "1.00 µs10.0%"]
    kernel = "add|2|3.00 µs|1.50 µs|1.37 GB/s|64 × 4|8 × 2|128 B|16 B|device"
    assert tab.texts("#kernels tbody tr:first-child td") == kernel.split("|")
    line = "140|    line 40|global store|10|320|40|8.0×|32.0|75.0%|local load|10|20|10|2.0×|16.0|25.0%"
    assert tab.texts(".costly tr:nth-child(-n+2) td") == line.split("|")


def test_tables_sort(tab, write):
    tab.open(write(CALLS, COMMANDS)[0])
    orders = [tab.texts("#host-lines .link")]
    for column in (1, 1, 4):
        tab.click(f"#host-lines th:nth-child({column}) button")
        orders.append(tab.texts("#host-lines .link"))
    numbers = [[int(label.split(":")[1]) for label in order] for order in orders]
    assert numbers == [[2, 9, 10], [2, 9, 10], [10, 9, 2], [10, 9, 2]]


def test_the_timeline_zooms_pans_and_selects(tab, write):
    tab.open(write(CALLS, COMMANDS)[0])
    assert tab.view() == (0, RUN)
    upload = point_at(tab, 6500, SECOND_LANE_Y)
    tab.mouse("mouseWheel", *upload, deltaX=0, deltaY=-160)
    tab.await_frame()
    assert tab.view() == approx((3250, RUN / 2), rel=0.01)

    tab.drag(upload, upload)
    facts = {"Took": "1.00 µs", "Began at": "6.00 µs", "Waited": "1.00 µs from the start of its call"}
    facts |= {"Bytes": "1000 B, 1.00 GB/s", "Host line": "a.c:10", "Queue 1": "device"}
    assert tab.facts("#selection") == tab.facts("#tooltip") == facts

    tab.drag(upload, point_at(tab, 5500, SECOND_LANE_Y))
    assert tab.view() == approx((4250, RUN / 2), rel=0.01)
    tab.press("f")
    assert tab.view() == (5000, 3000)
    tab.press("w", "ArrowLeft")
    assert tab.view() == (5450, 1500)
    tab.press("0", "s", "d")
    assert tab.view() == (0, RUN)


def test_advice_leads_to_its_calls(tab, write):
    tab.open(write(CALLS, COMMANDS)[0])
    assert opacity_at(tab, 6800, QUEUE_Y) == opacity_at(tab, 6800, SECOND_LANE_Y) == 1
    tab.click("#advice li:nth-child(2)")
    assert tab.texts("#highlight-name b") == ["repeated-transfer"]
    assert tab.view() == (1500, 6000)
    assert 0 < opacity_at(tab, 6800, QUEUE_Y) < 0.3
    assert opacity_at(tab, 6800, SECOND_LANE_Y) == 1

    starts = []
    for _ in range(3):
        tab.press("n")
        starts.append(tab.facts("#selection")["Began at"])
    assert starts == ["2.000 µs", "5.000 µs", "2.000 µs"]
    tab.press("Escape", "0")
    assert opacity_at(tab, 7500, QUEUE_Y) == 1


def test_advice_leads_to_its_line_in_a_narrow_window(tab, write):
    tab.open(write(CALLS, COMMANDS, HOSTILE)[0], width=400, height=700)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 400
    tab.click("#advice li")
    assert tab.texts("#source [aria-current] .line") == ["140"]
    assert tab.is_in_view("#source [aria-current]")

    assert tab.texts(".fold") == ["⋯ 29 lines", "⋯ 16 lines"]
    tab.click(".fold button")
    tab.click(".fold button")
    assert tab.texts(".listing .line") == [str(number) for number in range(101, 161)]


def test_names_and_source_stay_text(tab, write):
    tab.open(write(CALLS, COMMANDS, HOSTILE)[0])
    tab.click("#tracks")
    tab.press("n")
    assert tab.texts("img, script:not([type=module])") == []
    assert "</script><!--" in tab.evaluate("document.title")
    for selector, text in {
        ".warning": f"Warning: warning{SHOWN}.",
        "#advice li p": f"uncoalesced message{SHOWN}.",
        "#advice .link": f"a.c:10{SHOWN}",
        "#kernels td": f"device{SHOWN}",
        "summary b": f"add{SHOWN}",
        ".listing th": SHOWN.split("/")[-1],
        ".listing .code": f"kernel void add() {{  // {SHOWN}",
        ".listing .note": f"global store: cause{SHOWN}. Fix: mend{SHOWN}.",
        "#source .empty": f"Not counted: reason{SHOWN}.",
        "#selection dd": f"program{SHOWN}, process 7",
        "#selection p": f"function{SHOWN} at file{SHOWN}:7",
    }.items():
        assert text in tab.texts(selector)


def test_slices_far_narrower_than_a_pixel_show(tab, write):
    calls = [(10**6 * index, 10**6 * index + 10, 0, UPLOAD) for index in range(3)]
    tab.open(write(calls)[0])
    colour_of_transfers = [0xF0, 0xB0, 0x3C, 0xFF]
    assert tab.canvas_row(48).count(colour_of_transfers) == 3


def test_the_page_says_what_it_has_no_room_for(tab, write):
    tab.open(write(CALLS, COMMANDS, most_slices=6)[0])
    assert tab.texts("#timeline small") == ["5 calls and 3 commands"]
    assert "the first 4 calls and 2 commands only" in tab.texts("#timeline .warning")[0]
    assert tab.view() == (0, 8000)


def test_each_section_of_an_empty_profile_says_so(tab, write):
    tab.open(write(text=None)[0])
    assert tab.each(".empty", "it.parentNode.id") == ["advice", "timeline", "kernels", "source", "host-lines"]
    assert "NaN" not in tab.evaluate("document.body.innerText")
