"""Invented coding sessions, and git repositories beside them."""

import os
import subprocess

from import_logs import ClaudeLog


class Coding(ClaudeLog):
    """A session that starts at 18:00 UTC on a day of March 2026."""

    def __init__(self, wiki, name, request="Make the shuttle wait for the reed.", day=1, **shared):
        super().__init__(wiki.root.parent / "logs", name, **shared)
        self._wiki, self._day = wiki, day
        self.talk(request)

    def line(self, *args, **fields):
        super().line(*args, **fields)
        entry = self.entries[-1]
        entry["timestamp"] = entry["timestamp"].replace("03-01", f"03-{self._day:02}")
        return self

    def edit(self, *paths):
        for path in paths:
            file = f"{self.shared['cwd']}/{path}"
            self.call("Edit", file_path=file).result(f"The file {file} has been updated.")
        return self

    def shell(self, command, output):
        return self.call("Bash", command=command).result(output)

    def commit(self, subject, sha="0a0a0a0"):
        return self.shell(f"git commit -m '{subject}'", f"[main {sha[:7]}] {subject}")

    def open(self, url, title="Wait for the reed", options=""):
        return self.shell(f"gh pr create --title '{title}' {options}", url)

    def end(self, reply="Done."):
        self._wiki.run("import", self.line("assistant", reply).save())


class Clone:
    def __init__(self, folder, remote=None):
        self.folder = folder
        folder.mkdir(parents=True)
        self.git("init", "-b", "main")
        if remote:
            self.git("remote", "add", "origin", remote)

    def git(self, *arguments, when="28T12:00"):
        time = f"2026-03-{when}:00Z"
        environment = os.environ | {"GIT_AUTHOR_DATE": time, "GIT_COMMITTER_DATE": time}
        command = ["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
        command += map(str, arguments)
        output = subprocess.check_output(command, cwd=self.folder, env=environment)
        return output.decode().strip()

    def commit(self, message, when, *paths):
        """Add a line to each file, and commit them at a time such as `01T18:03`."""
        for path in paths:
            with (self.folder / path).open("a", encoding="utf-8") as file:
                file.write(f"a line of {path} from {when}\n")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", message, when=when)
        return self.git("rev-parse", "HEAD")
