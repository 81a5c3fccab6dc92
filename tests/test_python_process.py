"""Life in a Python process: imports, the GIL, Ctrl-C, fork and the command."""

import signal
import subprocess
import sys
import textwrap

import pytest

# A guard against hanging. No test measures time with it.
PATIENCE = 300
SETUP = """
import os, signal, sys, threading, time, warnings
import numpy as np
import regretless as rl
warnings.simplefilter("ignore")
rng = np.random.default_rng(0)
x, y = rng.normal(size=(3000, 20)), rng.random(3000) < 0.5
"""


def python(*pieces):
    script = "\n".join(map(textwrap.dedent, pieces))
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_allocator_leaves_the_host_its_huge_pages():
    printed = python("""
        def setting():
            return [line for line in open("/proc/self/status") if line.startswith("THP_enabled")]
        before = setting()
        import regretless._core
        print(before == setting())
    """)
    assert printed == "True\n"


def test_the_command_loads_no_heavy_library():
    printed = python("""
        import sys
        from regretless.__main__ import main
        sys.argv = ["regretless", "--version"]
        assert main() == 0
        print(sorted({"numpy", "pandas", "sklearn", "joblib"} & set(sys.modules)))
    """)
    assert printed.startswith("regretless ") and printed.endswith("[]\n")


def test_evaluate_needs_no_scikit_learn():
    script = (
        "rl.evaluate(x, y, methods='LogReg,NaiveBayes', repeats=1); print('sklearn' in sys.modules)"
    )
    assert python(SETUP, script) == "False\n"


def test_the_command_is_the_binarys(cli):
    arguments = ["select", "absent.csv"]
    done = subprocess.run(
        [sys.executable, "-m", "regretless", *arguments], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (2, cli(*arguments, status=2).stderr)


def test_ctrl_c_ends_the_command():
    command = [sys.executable, "-m", "regretless", "select", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as running:
        # More than a pipe holds, so the write returns only once the command is reading.
        running.stdin.write(b"method,task,auroc\n" + b"a,b,0.5\n" * 100_000)
        running.stdin.flush()
        running.send_signal(signal.SIGINT)
        assert running.wait(PATIENCE) == -signal.SIGINT


@pytest.mark.parametrize(
    "endless",
    [
        "rl.GBM_50(n_estimators=100_000, max_depth=12, learning_rate=1e-6).fit(np.tile(x, 20), y)",
        "rl.evaluate(np.tile(x, 9), y, methods='LogReg,RF_100:n_estimators=100000,AdaptiveSelect')",
    ],
    ids=["fit", "evaluate"],
)
def test_ctrl_c_stops_the_call_and_its_work(endless):
    # The signal comes from a Python thread, which can only run if the call has let go of the GIL.
    # All is measured in this process's CPU seconds, which a busy machine does not stretch.
    script = f"""
        rl.GBM_50, rl.evaluate
        def interrupt():
            global sent
            start = time.process_time()
            while time.process_time() < start + 0.7:
                time.sleep(0.01)
            sent = time.process_time()
            os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            {endless}
        except KeyboardInterrupt:
            busy = 1
            while busy > 0.005:
                start = time.process_time()
                time.sleep(0.2)
                busy = time.process_time() - start
            print(time.process_time() - sent < os.cpu_count())
            print(rl.LogReg().fit(x, x[:, 0] > 0).score(x, x[:, 0] > 0) > 0.9)
    """
    assert python(SETUP, script) == "True\nTrue\n"


def test_a_forked_child_works_and_agrees_with_its_parent():
    script = """
        def work():
            forest = rl.RF_100(n_estimators=8, n_jobs=2).fit(x, y).predict_proba(x)
            run = rl.evaluate(x, y, methods="LogReg,NaiveBayes", repeats=1, n_jobs=2)
            return forest.tobytes(), run.selection.to_html()
        expected = work()
        if (child := os.fork()) == 0:
            signal.alarm(200)
            os._exit(int(work() != expected))
        print(os.waitpid(child, 0)[1], work() == expected)
    """
    assert python(SETUP, script) == "0 True\n"


def test_threads_may_fit_side_by_side():
    script = """
        from concurrent.futures import ThreadPoolExecutor
        def work(seed):
            return rl.RF_100(n_estimators=4, random_state=seed).fit(x, y).predict_proba(x).tobytes()
        print(list(ThreadPoolExecutor(4).map(work, range(12))) == list(map(work, range(12))))
    """
    assert python(SETUP, script) == "True\n"
