"""Reports for other programs: JSON and JUnit XML."""

from __future__ import annotations

import platform
from importlib.metadata import version
from typing import Any
from xml.etree import ElementTree

import clusterproof
from clusterproof.files.saved_games import FORMAT, encodable, game_document
from clusterproof.proofs.verdicts import Report, Result, Verdict
from clusterproof.views.reports import describe
from clusterproof.views.text import visible

_TOOLS = ("hypothesis", "networkx", "numpy", "python-flint", "z3-solver")


def versions() -> dict[str, str]:
    """The versions of all that a result may depend on."""
    own = {"clusterproof": clusterproof.__version__, "python": platform.python_version()}
    return own | {tool: version(tool) for tool in _TOOLS}


def report_document(report: Report) -> dict[str, Any]:
    """The report as JSON values."""
    return {
        "format": FORMAT,
        "ok": report.ok,
        "interrupted": report.interrupted,
        "versions": versions(),
        "results": list(map(_result_document, report.results)),
    }


def _result_document(result: Result) -> dict[str, Any]:
    games = {"counterexample": result.counterexample, "witness": result.witness}
    fields = {"claim": result.claim, "verdict": result.verdict, **vars(result)}
    fields |= {name: game and game_document(game) for name, game in games.items()}
    fields["detail"] = encodable(result.detail)
    return {name: value for name, value in fields.items() if value is not None}


def junit(report: Report) -> bytes:
    """One test case a claim. A refuted one is a failure, and an undecided one an error."""
    refuted = sum(result.verdict is Verdict.REFUTED for result in report.results)
    undecided = sum(not result.ok for result in report.results) - refuted
    totals = {"tests": len(report.results), "failures": refuted, "errors": undecided}
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root, "testsuite", {n: str(count) for n, count in totals.items()}, name="clusterproof"
    )
    for result in report.results:
        claim = visible(result.claim)
        case = ElementTree.SubElement(
            suite, "testcase", classname=claim.partition(".")[0], name=claim
        )
        if result.ok:
            body = ElementTree.SubElement(case, "system-out")
        else:
            tag = "failure" if result.verdict is Verdict.REFUTED else "error"
            body = ElementTree.SubElement(
                case, tag, type=str(result.verdict), message=visible(result.detail)
            )
        body.text = describe(result)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document
