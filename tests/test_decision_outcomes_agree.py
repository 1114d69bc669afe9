"""A decision's page, `--json`, MCP and MADR tell the same outcome."""

from test_handoffs import RESULT, secretary, worker
from test_mcp import agent, connect  # noqa: F401


def test_work_that_was_handed_on(wiki, tmp_path, agent):  # noqa: F811
    wiki.run("import", secretary(tmp_path), worker(tmp_path))
    [decision] = [row for row in wiki.rows("decisions") if row["session_id"] == "secretary"]
    assert decision["outcome"] == [RESULT]
    assert f"Outcome: {RESULT}" in agent.ask("decisions")
    assert RESULT in wiki.run("decisions", "--madr", decision["id"]).stdout
    wiki.run("build")
    assert RESULT in wiki.page(decision["url"])
