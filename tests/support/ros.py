"""The bridge's package, built by catkin and run by the real roslaunch, on loopback."""

import json
import os
import signal
import subprocess
import threading
import xmlrpc.client
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import psutil

from support.servers import eventually, free_port

PACKAGE = Path(__file__).parents[2] / "ros" / "afoot_ros"
PYTHON = "/usr/bin/python3"


class Ros:
    def __init__(self, folder):
        self.folder, self.port, self.heard, self._processes = folder, free_port(), defaultdict(list), []
        (folder / "src").mkdir()
        (folder / "src" / PACKAGE.name).symlink_to(PACKAGE)
        only_python = os.environ | {"ROS_LANG_DISABLE": "gencpp:geneus:genlisp:gennodejs"}
        subprocess.run(["catkin_make", "-C", folder, f"-DPYTHON_EXECUTABLE={PYTHON}"], env=only_python, check=True)
        (folder / "roscore.xml").write_text("<launch/>")  # without rosout, which listens on every address
        address = f"http://127.0.0.1:{self.port}"
        self.master = xmlrpc.client.ServerProxy(address)
        self._environment = os.environ | {
            "ROS_MASTER_URI": address, "ROS_IP": "127.0.0.1", "ROS_HOSTNAME": "127.0.0.1", "ROS_HOME": str(folder),
            "ROS_LOG_DIR": str(folder / "log"),
        }  # fmt: skip

    def __enter__(self):
        return self

    def __exit__(self, *_):
        """Each node has a session of its own, so it would outlive roslaunch."""
        for process in [*self.descendants(), *self._processes]:
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def start(self, *command, **environment):
        with (self.folder / "screen.log").open("a") as log:
            return self._start(command, environment, stdout=log, stderr=log)

    def start_robot(self, *nodes):
        eventually(lambda: self.master.getPid("/test"))
        command = PYTHON, Path(__file__).with_name("robot.py"), *nodes
        self._robot = self._start(command, {}, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._listen, daemon=True).start()

    def show(self, topic, paths):
        self._order("show", topic, list(map(str, paths)))

    def call(self, service, **request):
        """Returns at once; the answer is heard under the service's name."""
        self.heard[service].clear()
        self._order("call", service, request)

    def until(self, name, wanted=lambda message: True, seconds=60):
        """The first such message. Earlier ones on that topic are forgotten."""
        heard = self.heard[name]

        def found():
            while heard:
                if wanted(message := heard.pop(0)):
                    return [message]
            return None

        return eventually(found, seconds)[0]

    def descendants(self):
        return [child for each in self._processes if each.is_running() for child in each.children(recursive=True)]

    def stop(self, process):
        process.send_signal(signal.SIGINT)
        process.wait(30)

    @property
    def logs(self):
        return "".join(path.read_text(errors="replace") for path in self.folder.rglob("*.log"))

    def _start(self, command, environment, **streams):
        sourced = [self.folder / "devel" / "env.sh", "env", f"ROS_ETC_DIR={self.folder}", *map(str, command)]
        self._processes.append(psutil.Popen(sourced, cwd=self.folder, env=self._environment | environment, **streams))
        return self._processes[-1]

    def _order(self, *order):
        self._robot.stdin.write(json.dumps(order).encode() + b"\n")
        self._robot.stdin.flush()

    def _listen(self):
        for name, message in map(json.loads, self._robot.stdout):
            self.heard[name].append(message)
