"""Draws docs/blur-radius.svg from the times that blur_gpu.py left in the build folder."""

import json
from pathlib import Path

import matplotlib.pyplot as plt
from harness import programs_folder

COLOURS = {"Clarion": "#d55e00", "OpenCV": "#0072b2", "NPP": "#009e73", "CuPy": "#cc79a7"}


def main() -> None:
    frames = json.loads((programs_folder(__doc__).parent / "blur_gpu.json").read_text())
    frames = [frame for frame in frames if frame["name"].endswith("RGB")]
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "clarion", "font.size": 10})
    figure, panels = plt.subplots(1, len(frames), figsize=(10, 4), sharey=True, layout="constrained")
    for panel, frame in zip(panels, frames, strict=True):
        for name, colour in COLOURS.items():
            curve = {int(radius): times[name] for radius, times in frame["times"].items() if name in times}
            panel.loglog(list(curve), list(curve.values()), "o-", color=colour, markersize=3.5, label=name)
        panel.axhline(frame["copy"], color="grey", linestyle="--", linewidth=1, label="A copy")
        panel.set(title=frame["name"], xlabel="Radius")
        panel.xaxis.set_major_formatter("{x:g}")
        panel.yaxis.set_major_formatter("{x:g}")
        panel.grid(color="#e4e4e4")
    panels[0].set_ylabel("Milliseconds a frame")
    figure.legend(*panels[0].get_legend_handles_labels(), frameon=False, loc="outside right center")
    figure.suptitle(f"The mean filter at 7680×4320 on an {frames[0]['device']}")
    figure.savefig(Path(__file__).resolve().parent.parent / "docs/blur-radius.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
