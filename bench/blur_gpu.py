"""The mean filter on an 8K RGB frame that is on an NVIDIA GPU, beside a copy, OpenCV, NPP and CuPy."""

import ctypes
import os
import statistics
from collections.abc import Callable

import cupy
import cupyx.scipy.ndimage
import cv2
import numpy as np
from blur_job import RADII, BlurJob, run_blur
from harness import host_ms, print_table, programs_folder

RUNS = 5


class Pair(ctypes.Structure):
    """NppiSize and NppiPoint."""

    _fields_ = (("x", ctypes.c_int), ("y", ctypes.c_int))


class NppStreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("device", ctypes.c_int),
        ("multiprocessors", ctypes.c_int),
        ("threads_per_multiprocessor", ctypes.c_int),
        ("threads_per_block", ctypes.c_int),
        ("shared_memory_per_block", ctypes.c_size_t),
        ("major", ctypes.c_int),
        ("minor", ctypes.c_int),
        ("stream_flags", ctypes.c_uint),
        ("reserved", ctypes.c_int),
    )


def cuda_ms(job: Callable[[], object]) -> float:
    events = [cupy.cuda.Event() for _ in range(RUNS + 1)]
    events[0].record()
    for event in events[1:]:
        job()
        event.record()
    events[-1].synchronize()
    return float(statistics.median(map(cupy.cuda.get_elapsed_time, events, events[1:])))


def opencv_ms(job: BlurJob, radius: int) -> float:
    source = cv2.UMat(job.frame)
    target = cv2.UMat(np.zeros_like(job.frame))
    if not cv2.ocl.useOpenCL() or cv2.ocl.Device.getDefault().name() != job.figures["device"]:
        raise SystemExit("OpenCV is not using Clarion's GPU; set OPENCV_OPENCL_DEVICE")

    def blur() -> None:
        cv2.blur(source, (2 * radius + 1, 2 * radius + 1), target)
        cv2.ocl.finish()

    blur()
    job.check_peer("OpenCV", target.get(), radius, levels=1)
    return host_ms(blur, RUNS)


def npp_ms(job: BlurJob, radius: int) -> float:
    source = cupy.asarray(job.frame)
    target = cupy.zeros_like(source)
    gpu = cupy.cuda.runtime.getDeviceProperties(0)
    limits = ("multiProcessorCount", "maxThreadsPerMultiProcessor", "maxThreadsPerBlock", "sharedMemPerBlock")
    stream = NppStreamContext(None, 0, *(gpu[name] for name in (*limits, "major", "minor")))
    height, width, channels = job.frame.shape
    size, step, side, replicate = Pair(width, height), width * channels, 2 * radius + 1, 2
    box_filter = ctypes.CDLL("libnppif.so").nppiFilterBoxBorder_8u_C3R_Ctx
    reading = (ctypes.c_void_p(source.data.ptr), step, size, Pair(0, 0))
    writing = (ctypes.c_void_p(target.data.ptr), step, size)

    def blur() -> None:
        if status := box_filter(*reading, *writing, Pair(side, side), Pair(radius, radius), replicate, stream):
            raise SystemExit(f"NPP failed with status {status}")

    blur()
    # NPP has no mirror border, and truncates.
    job.check_peer("NPP", target.get(), radius, levels=1, margin=radius)
    return cuda_ms(blur)


def cupy_ms(job: BlurJob, radius: int) -> float:
    source = cupy.asarray(job.frame)
    target = cupy.zeros_like(source)

    def blur() -> None:
        cupyx.scipy.ndimage.uniform_filter(source, (2 * radius + 1, 2 * radius + 1, 1), target, mode="mirror")

    blur()
    # CuPy truncates after each axis.
    job.check_peer("CuPy", target.get(), radius, levels=2)
    return cuda_ms(blur)


def main() -> None:
    os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":GPU:0")
    job = run_blur(programs_folder(__doc__), "gpu", 7680, 4320)
    copy = float(job.figures["copy"])
    print(f"{job.figures['device']}; a copy takes {copy:.4f} ms; OpenCV {cv2.__version__}, CuPy {cupy.__version__}")

    def row(radius: int) -> list[str]:
        ours = float(job.figures[str(radius)])
        peers = [peer_ms(job, radius) for peer_ms in (opencv_ms, npp_ms, cupy_ms)]
        return [str(radius), f"{ours:.3f}", f"{ours / copy:.2f}×", *(f"{ms:.2f} ({ms / ours:.1f}×)" for ms in peers)]

    print_table(["Radius", "Clarion, ms", "Of a copy", "OpenCV, ms", "NPP, ms", "CuPy, ms"], map(row, RADII))


if __name__ == "__main__":
    main()
