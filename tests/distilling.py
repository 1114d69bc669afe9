"""A scripted editor: it answers packets by the words that their lines hold.

Run as a program, it answers the packet on stdin with `USUAL`.
"""

import json
import re
import sys

QUEUE = "We decided to use Quokka instead of Redis for the job queue, because it needs no server."
USUAL = {"title": "Run the job queue on Quokka", "choice": "decided to use Quokka"}
_LISTS = ("choice", "reason", "rejected", "outcome")


def answer_to(prompt, *decisions, episode_title="Choosing how things are stored"):
    """Each decision's lines are given as words to look for. It goes to the session with them."""
    if '"replaced"' in prompt:
        return {"replaced": []}
    sessions = []
    for number, text in enumerate(re.split(r"^# Session \d+", prompt, flags=re.M)[1:], 1):
        lines = {int(n): words for n, words in re.findall(r"^(\d+) (.*)", text, re.M)}
        episodes = [
            {"episode": int(n), "title": episode_title, "result": None}
            for n in re.findall(r"^## Episode (\d+)", text, re.M)
        ]
        found = [d for d in (_decision(one, lines) for one in decisions) if d["choice"]]
        sessions.append({"session": number, "episodes": episodes, "decisions": found})
    return {"sessions": sessions}


def _decision(given, lines):
    usual = {"weight": "major", "by": "person", "en": ["why this one?"], "ja": ["なぜこれ？"]}
    cited = {
        part: [n for n, words in lines.items() if given[part] in words][:1]
        for part in _LISTS
        if part in given
    }
    return usual | given | cited


def take(wiki, *options):
    return next(iter(wiki.rows("distill", "--next", *options)), None)


def hand_in(wiki, packet, answer, code=0):
    text = answer if isinstance(answer, str | bytes) else json.dumps(answer)
    return wiki.run(
        "distill", "--answer", packet["packet"], "--model", "Scripted", stdin=text, code=code
    )


def distill(wiki, *decisions, options=(), replaced=None, **more):
    """Answer every packet, and return them. `replaced` is the answer to a comparison."""
    packets = []
    while packet := take(wiki, *options):
        packets.append(packet)
        if packet["kind"] == "comparison":
            hand_in(wiki, packet, {"replaced": replaced or []})
        elif packet["kind"] == "reading":
            hand_in(wiki, packet, answer_to(packet["prompt"], *decisions, **more))
        else:
            wiki.run("distill", "--release")
            return packets[:-1]
    return packets


if __name__ == "__main__":
    print(json.dumps(answer_to(sys.stdin.buffer.read().decode(), USUAL)))
