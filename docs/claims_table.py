"""Write the results of `mark1 replay ... --json`, read from standard input, into the claims of history.md.

The sections of replays that are not in the input stay as they are.
"""

import json
import re
import sys
from itertools import groupby
from pathlib import Path

from mark1.experiments.catalogue import catalogue
from mark1.files.atomic import write_files

PAGE = Path(__file__).with_name("history.md")
START = "<!-- From here on, this page is written by claims_table.py. -->\n"


def section(replay: dict) -> str:
    lines = [f"### {replay['date'][:4]}: {replay['title']}", "", f"`mark1 replay {replay['name']}`", ""]
    lines += ["| Claim | Source | Published or expected | Measured | Verdict |", "|---|---|---|---|---|"]
    sources = list(dict.fromkeys(f"{each['source']} ({each['status']})" for each in replay["claims"]))
    reasons = list(dict.fromkeys(each["reason"] for each in replay["claims"] if each["reason"]))
    for claim, group in groupby(replay["claims"], lambda each: each["claim"]):
        points = list(group)
        source = sources.index(f"{points[0]['source']} ({points[0]['status']})") + 1
        columns = zip(*(cells(point, reasons) for point in points), strict=True)
        about = ", by ".join(filter(None, (points[0]["measure"], points[0]["axis"])))
        lines.append(f"| {claim}<br>*{about}* | {source} | {' | '.join('<br>'.join(column) for column in columns)} |")
    lines += ["", *(f"{number}. {source}" for number, source in enumerate(sources, 1)), ""]
    notes = [f"- Why ({letter(reason, reasons)}): {reason}" for reason in reasons]
    notes += [f"- With hindsight: {text}" for text in replay["hindsight"]]
    return "\n".join(lines + notes).rstrip() + "\n"


def cells(point: dict, reasons: list[str]) -> tuple[str, str, str]:
    place = "" if point["at"] is None else f"at {point['at']:,g}: "
    verdict = f"**{point['verdict']}** ({letter(point['reason'], reasons)})" if point["reason"] else point["verdict"]
    return place + point["wanted"], point["found"], verdict


def letter(reason: str, reasons: list[str]) -> str:
    return chr(ord("a") + reasons.index(reason))


if __name__ == "__main__":
    head, old = PAGE.read_text(encoding="utf-8").split(START)
    sections = {text.split("`")[1].split()[-1]: text.rstrip() + "\n" for text in re.split(r"(?m)^(?=### )", old)[1:]}
    sections |= {replay["name"]: section(replay) for replay in json.load(sys.stdin)}
    body = [sections[entry.name] for entry in catalogue("replay") if entry.name in sections]
    write_files(PAGE.parent, {PAGE.name: "\n".join([head + START, *body])})
