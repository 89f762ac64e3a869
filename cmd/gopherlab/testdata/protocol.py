"""Checks the installed kernel with Jupyter's own client and conformance tests."""

import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path
from typing import Any

import jupyter_kernel_test
from jupyter_client.manager import start_new_kernel

TIMEOUT = 120
jupyter_kernel_test.TIMEOUT = TIMEOUT


class Conformance(jupyter_kernel_test.KernelTests):
    kernel_name = "gopherlab"
    language_name = "go"
    file_extension = ".go"
    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'fmt.Fprintln(os.Stderr, "oops")'
    completion_samples = [{"text": "strings.NewRe", "matches": {"NewReader", "NewReplacer"}}]
    complete_code_samples = ["1", "x := 3", "func f() {\n}"]
    incomplete_code_samples = ["for {", "s := `open"]
    invalid_code_samples = ["x := )"]
    code_generate_error = 'panic("as asked")'
    code_execute_result = [{"code": "6*7", "result": "42"}, {"code": "1+2+3", "result": "6"}]
    code_display_data = [{"code": 'Display(display.HTML("<b>x</b>"))', "mime": "text/html"}]
    code_history_pattern = "1?2*"
    supported_history_operations = ("tail", "range", "search")
    code_inspect_sample = "strings.Fields"
    code_clear_output = "display.Clear()"

    def execute_helper(self, code: str, timeout: int = TIMEOUT, *args: Any, **kwargs: Any) -> Any:
        return super().execute_helper(code, timeout, *args, **kwargs)


def gone(pid: int) -> bool:
    """Waits for a process to end."""
    deadline = time.monotonic() + TIMEOUT
    while time.monotonic() < deadline:
        try:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.05)
    return False


class Life(unittest.TestCase):
    def setUp(self) -> None:
        self.manager, self.client = start_new_kernel(kernel_name="gopherlab", startup_timeout=TIMEOUT)

    def tearDown(self) -> None:
        self.client.stop_channels()
        self.manager.shutdown_kernel()

    def execute(self, code: str, **options: Any) -> tuple[dict[str, Any], str]:
        """Returns the reply to a cell and what it printed."""
        printed: list[str] = []
        options.setdefault("output_hook", lambda m: printed.append(m["content"].get("text", "")))
        reply = self.client.execute_interactive(code, timeout=TIMEOUT, **options)
        return reply["content"], "".join(printed)

    def test_interrupt_keeps_state(self) -> None:
        self.execute("kept := 42")
        for interrupt in self.manager.interrupt_kernel, lambda: self.manager.signal_kernel(signal.SIGINT):

            def once_running(message: dict[str, Any]) -> None:
                if message["msg_type"] == "stream":
                    interrupt()

            reply, _ = self.execute('fmt.Print("running")\nfor {\n}', output_hook=once_running)
            self.assertEqual(reply["ename"], "Interrupt")
        reply, _ = self.execute("", silent=True, user_expressions={"x": "kept + 1"})
        self.assertEqual(reply["user_expressions"]["x"]["data"]["text/plain"], "43")

    def test_stdin(self) -> None:
        code = "var n int\nfmt.Scan(&n)\nfmt.Print(2 * n)"
        _, printed = self.execute(code, allow_stdin=True, stdin_hook=lambda _: self.client.input("21"))
        self.assertEqual(printed, "42")

    def test_cursor_counts_code_points(self) -> None:
        code = '_ = "😀" + strings.ToUpp'
        reply = self.client.complete(code, reply=True, timeout=TIMEOUT)["content"]
        self.assertEqual(code[: reply["cursor_start"]] + reply["matches"][0], code + "er")

    def test_no_process_is_left(self) -> None:
        code = 'child := exec.Command("sleep", "600")\nchild.Start()\nfmt.Print(os.Getppid(), os.Getpid(), child.Process.Pid)'
        for now in False, True:
            pids = [int(pid) for pid in self.execute(code)[1].split()]
            self.assertEqual(len(pids), 3)
            self.manager.restart_kernel(now=now)
            self.assertEqual([pid for pid in pids if not gone(pid)], [])
            self.client.wait_for_ready(TIMEOUT)
            reply, _ = self.execute("child")
            self.assertEqual((reply["status"], reply["execution_count"]), ("error", 1))

    def test_ends_with_its_front_end(self) -> None:
        front_end = """
import os, jupyter_client, subprocess
manager, _ = jupyter_client.manager.start_new_kernel(kernel_name="gopherlab", stdout=subprocess.DEVNULL)
print(manager.provisioner.pid, flush=True)
os._exit(0)"""
        self.assertTrue(gone(int(subprocess.check_output([sys.executable, "-c", front_end]))))


if __name__ == "__main__":
    unittest.main()
