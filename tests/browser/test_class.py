import re
import sys
from pathlib import Path

import pytest

from tests.support.browser import Server, Tab

OFFERED = Path(__file__).parent.parent / "corpus" / "imports" / "korean-excel-cp949.csv"
COMMAND = (sys.executable, "-m", "textlab", "--no-browser", "--class", "--offer", OFFERED, "--workers", "1", "--port")
OPENS_SOCKET = """() => new Promise(answer => {
    const socket = new WebSocket(`ws://${location.host}/_stcore/stream`);
    socket.onopen = () => { answer(true); socket.close(); };
    socket.onerror = () => answer(false);
})"""


@pytest.mark.journey
def test_a_participant_joins_by_the_passphrase_and_opens_the_hosts_corpus(browser, tmp_path):
    with Server(tmp_path, COMMAND) as server:
        passphrase = re.search(r"^  (\w{4}-\w{4}-\w{4})$", server.log, re.MULTILINE)[1]
        student = Tab(browser, server)
        student.page.goto(f"{server.url}/projects")
        assert not student.page.evaluate(OPENS_SOCKET)
        for guess in ("a wrong one", passphrase):
            student.page.get_by_label("Type the passphrase").fill(guess)
            student.page.get_by_role("button", name="Join").click()
            student.page.get_by_text("New project" if guess == passphrase else "not the passphrase").first.wait_for()
        assert student.page.url == f"{server.url}/projects"
        assert "Class" not in student.page.get_by_test_id("stSidebarNav").get_by_role("link").all_inner_texts()
        student.go("Corpus").click("Open")
        assert "8 documents · 2 classes" in student.text
        (tmp_path / "own.txt").write_text("My own text")
        student.page.get_by_text("Load another corpus").click()
        student.click("Your own texts", "tab")
        student.upload(tmp_path / "own.txt").page.locator(".tl-badge", has_text="own.txt").wait_for()

        host = Tab(browser, server).open("hosting", owner=True)
        assert passphrase in host.text and OFFERED.name in host.text and "own.txt" not in host.go("Projects").text

        host.go("Class").page.get_by_role("spinbutton", name="Disk, in MB").fill("1")
        host.page.keyboard.press("Enter")
        host.settle()
        (tmp_path / "large.txt").write_text("".join(f"Text number {number}\n" for number in range(50_000)))
        student.upload(tmp_path / "large.txt").page.get_by_text("1 MB of disk").wait_for()
        assert "own.txt" in student.text and "large.txt" not in student.go("Projects").text

        # The student's tab still has the limit that it was drawn with.
        student.go("Corpus").page.get_by_text("Load another corpus").click()
        student.click("Your own texts", "tab")
        host.page.get_by_role("spinbutton", name="Upload, in MB").fill("1")
        host.page.keyboard.press("Enter")
        host.settle()
        (tmp_path / "larger.txt").write_text("Text\n" * 300_000)
        student.upload(tmp_path / "larger.txt").page.get_by_text("at most 1 MB").first.wait_for(state="attached")
        student.context.clear_cookies(name=re.compile("-class$"))
        student.page.locator("input[type=file]").first.set_input_files(tmp_path / "own.txt")
        student.page.get_by_label("Type the passphrase").wait_for()
        assert student.outside_requests == host.outside_requests == [] and "Traceback" not in server.log
