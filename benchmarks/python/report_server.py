"""The table of what ndcl costs the application around it."""

from markdown import figure, section, verdict
from measure import Results
from workers import NDCL, UNSCOPED


def line(measure: str, ndcl: str, target: str, is_met: bool) -> dict[str, str]:
    return {"measure": measure, NDCL: ndcl, "target": verdict(target, is_met)}


def server(results: Results) -> str:
    lines = []
    if figures := results.server.get("pauses"):
        measure = "the loop beside 500 MB of live Java objects: time with all threads stopped"
        lines.append(line(measure, f"{figures['stopped']:.1%}", "5%", figures["stopped"] <= 0.05))
    if figures := results.server.get("unscoped-loop"):
        ratio = figures[UNSCOPED] / figures[NDCL]
        ours = f"{figure(ratio)} × as long as {figure(figures[NDCL] * 1e3)} ms"
        measure = "the loop beside 200 MB, against one with a `Scope`"
        lines.append(line(measure, ours, "1.5 ×", ratio <= 1.5))
    if figures := results.server.get("requests"):
        share = figures["rate beside"] / figures["rate alone"]
        measure = "requests through a 784-256-10 network, beside a thread of 1500 × 1500 products"
        ours = (
            f"{share:.1%} of {figures['rate alone']:,.0f} a second, "
            f"with {figure(figures['rate of products'])} products a second"
        )
        lines.append(line(measure, ours, "40%", share >= 0.4))
        slowest = figures["99th percentile"] * 1e3
        lines.append(line("their 99th percentile", figure(slowest, " ms"), "5 ms", slowest < 5))
    return section("In a server", "The loop is `x.add(1).eval()` on 8 MB, with no `Scope`.", lines)
