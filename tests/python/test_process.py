"""Threads, Ctrl-C, fork and exit."""

import signal

from support import output_of, run_script

# A CPU device sees the host's writes to a borrowed array, so there `hold` runs for exactly as long as a test wants.
HOLD = """
        import os, signal, sys, threading, time, weakref
        import numpy as np, clarion
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background inherits SIG_IGN.
        context = clarion.Context("cpu")
        hold = context.build(
            "kernel void hold(volatile global int* flags) { flags[0] = 1; while (!flags[1]) {} flags[2] = 1; }"
        ).kernel("hold")
        flags = np.zeros(4, np.int32)

        def when_started(action):
            def watch():
                while not flags[0]:
                    time.sleep(0.005)
                action()
            threading.Thread(target=watch).start()

        def press_ctrl_c():
            os.kill(os.getpid(), signal.SIGINT)
"""


def test_other_threads_run_while_a_kernel_does():
    script = """
        when_started(lambda: flags.put(1, 1))
        hold(1, flags)
        print(flags[2])
    """
    assert output_of(HOLD + script) == ["1"]


def test_ctrl_c_ends_every_wait_and_frees_nothing_that_the_kernel_uses():
    script = """
        def interrupted(wait):
            try:
                wait()
            except KeyboardInterrupt:
                return True

        buffer = context.upload(np.ones(4, np.int32))
        other, pinned = context.new_queue(), context.pinned(4, np.int32)
        stream = clarion.FrameStream(clarion.Buffer.copy_to, 4, np.int32, depth=1, device=context)
        view = flags[:]
        lent = weakref.ref(view)
        when_started(press_ctrl_c)
        print(interrupted(lambda: hold(1, view)))
        del view
        behind = hold(1, buffer)
        profiler = clarion.Profiler(context).__enter__()
        other.copy(buffer, pinned)
        stream.push(flags)
        for wait in (
            profiler.total,
            pinned.host,
            buffer.on(other).download,
            stream.pop,
            stream.wait_for_room,
            context.finish,
            behind.wait,
            behind.elapsed,
            buffer.download,
            lambda: context.upload(flags),
            lambda: context.pinned(4, np.int32),
            lambda: hold(1, np.ones(4, np.int32)),
            lambda: clarion.map("x", flags, device=context),
            lambda: clarion.blur(np.ones((2, 2), np.uint8), device=context),
        ):
            def press_soon():
                threading.Timer(0.03, press_ctrl_c).start()
                wait()
            print(interrupted(press_soon))
        del pinned, stream  # Neither waits.
        print(lent() is not None)
        flags[1] = 1
        other.finish()
        context.finish()
        print(lent() is None, flags[2] == 1)
    """
    assert output_of(HOLD + script) == ["True"] * 18


def test_ctrl_c_ends_a_program_whose_kernel_never_would():
    done = run_script(HOLD + "        when_started(press_ctrl_c); hold(1, flags)")
    assert done.returncode == -signal.SIGINT and "KeyboardInterrupt" in done.stderr


def test_ctrl_c_stops_a_long_interpolation_and_leaves_the_device_usable():
    script = """
        random = np.random.default_rng(5)
        points, targets = random.random((2, 3_000_000, 2))
        points, values = points[:500_000], points[:500_000, 0]
        clarion.idw(points[:40], values[:40], targets[:30])
        threading.Timer(0.5, press_ctrl_c).start()
        try:
            clarion.idw(points, values, targets, method="direct", device=context)  # Minutes of work.
        except KeyboardInterrupt:
            print(round(float(clarion.idw(points[:40], values[:40] * 0 + 7, targets[0]))))
    """
    assert output_of(HOLD + script) == ["7"]


def test_the_program_may_end_while_a_daemon_thread_is_in_a_call():
    script = """
        def work():
            while True:
                context.finish()
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.05)
    """
    done = run_script(HOLD + script)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_child_forked_before_any_use_works_and_a_later_one_is_told_why_not():
    script = """
        import multiprocessing, os, sys
        import numpy as np, clarion

        def round_trip(n):
            return int(clarion.Context().upload([n]).download()[0])

        def in_pool():
            with multiprocessing.get_context("fork").Pool(1) as pool:
                return pool.apply(round_trip, [5])

        print(in_pool())
        context = clarion.Context()
        buffer = context.upload(np.ones((2, 2), np.float32))
        program = context.build("kernel void one(global float* x) { *x = 1; }")
        kernel = program.kernel("one")
        event = kernel(1, buffer)
        try:
            in_pool()
        except clarion.Error as error:
            print("spawn" in str(error), flush=True)

        if (child := os.fork()) == 0:
            x = np.ones((2, 2), np.float32)
            for use in (
                clarion.Context, context.finish, context.flush, event.wait, event.elapsed, buffer.download,
                program.binary, lambda: buffer.fill(0), lambda: kernel(1, buffer), lambda: kernel(1, x),
                lambda: context.allocate(1, int), lambda: context.build(""), lambda: clarion.blur(buffer, out=buffer),
                lambda: clarion.blur(x), lambda: clarion.map("x", x, device=context),
                lambda: clarion.idw(x, x, x, device="all"),
            ):
                try:
                    use()
                except clarion.Error as error:
                    print("forked" in str(error))
            sys.exit(7)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), round_trip(6))
    """
    assert output_of(script) == ["5", *["True"] * 17, "7", "6"]
