"""Under `text: cited`, a link in a cited sentence gives out its label alone."""

import pytest

from conftest import Wiki, session
from test_cited import text_of

ADR = "# Poll\n\n## Status\n\nAccepted. {}\n\n## Context\n\nSlow.\n\n## Decision\n\nWe will poll.\n"


@pytest.mark.parametrize("head", ["", "---\nprivate: true\n---\n"])
@pytest.mark.parametrize("link", ["[[zqplan|the memo]]", "[the memo](zqplan.md)"])
def test_a_links_target_stays_at_home(wiki, tmp_path, link, head):
    wiki.configure(publish={"text": "cited"})
    wiki.add("zqplan.md", f"{head}Flour.\n")
    choice = f"We decided to send mail from an outbox, because {link} says the relay drops it."
    wiki.add("chat.md", session(choice, "Agreed."))
    wiki.add("0002-poll.md", ADR.format(f"Supersedes {link}"))
    team = Wiki(tmp_path / "team")
    wiki.run("export", team.vault / "aki")
    wiki.run("build")
    assert "zqplan" not in text_of(team.vault) + text_of(wiki.site)
    choices = [row["choice"] for row in team.rows("decisions")]
    assert [choice.replace(link, "the memo")] in choices
