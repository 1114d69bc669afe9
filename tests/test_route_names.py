"""`whywiki route` keeps every perspective that a question names."""

import pytest

NAMES = ("night-operator", "desk-clerk", "doubter", "gardener", "treasurer")


@pytest.mark.parametrize(
    "question, named",
    [
        ("Ask night-operator, desk-clerk, doubter, gardener and treasurer.", NAMES),
        ("What would operator, clerk and Thomas say?", NAMES[:3]),
        ("Ask Thomas whether the gardener is right.", NAMES[2:4]),
        ("トマスと夜番ならどうする？", ("doubter", "night-operator")),
        ("Should the gardener work at night?", ("gardener",)),
    ],
)
def test_every_named_perspective_is_kept(wiki, question, named):
    aliases = {"doubter": "[Doubting Thomas, トマス]", "night-operator": "[夜番]"}
    for name in NAMES:
        head = f"---\nname: {name}\naliases: {aliases.get(name, '[]')}\n---\n"
        wiki.add(f"skills/{name}/SKILL.md", f"{head}## Mental models\n- Queues\n")
    [answer] = wiki.rows("route", question)
    assert tuple(row["name"] for row in answer["perspectives"]) == named
