"""What a step did, in words, for the terminal and the report."""

from typing import Any

_COUNTED = "presentations", "corrections"


def in_words(step: dict[str, Any]) -> str:
    match step["kind"]:
        case "train":
            counts = ", ".join(f"{step[key]:,} {key[: -1 if step[key] == 1 else None]}" for key in _COUNTED)
            text = f"{step['stimuli']}: {passes(step['passes'])}, {counts}; stopped because {step['reason']}"
            return text + _reading(step)
        case "test":
            text = step["stimuli"] + (f" ({step['name']})" if "name" in step else "")
            text += f": accuracy {percent(step['accuracy'])}, {step['errors']:,} wrong of {step['count']:,}"
            text += f", {step['undecided']:.1%} with no answer" if step["undecided"] else ""
            if seen := step.get("seen_in_training"):
                text += f"; {seen:,} of them were in the lesson"
            return "; ".join([text, *map(_expected, step["expectations"])]) + _reading(step)
        case "show" | "teach":
            return f"said {'nothing' if step['answer'] is None else step['answer']}, was {step['label']}"
        case "probe":
            return f"{', '.join(step['parts'])} at each {step['every']}, to {step['file']}"
        case "caption":
            return " ".join(step["caption"].split())
    details = {key: value for key, value in step.items() if key not in ("kind", "caption", "machine_time_s")}
    return _pairs(details.get("settings", details))


def _reading(step: dict[str, Any]) -> str:
    return f"; read as {step['reading']}" if "reading" in step else ""


def _pairs(values: dict[str, Any], prefix: str = "") -> str:
    return ", ".join(
        _pairs(value, f"{prefix}{key}.") if isinstance(value, dict) else f"{prefix}{key} {value}"
        for key, value in values.items()
    )


def percent(share: float) -> str:
    """To a tenth, but never rounded up to 100%."""
    return f"{min(share, 0.999) if share < 1 else share:.1%}"


def passes(count: float) -> str:
    return f"{count:,.7g} pass{'es' * (count != 1)}"


def _expected(expectation: dict[str, Any]) -> str:
    words = {"min": "at least", "max": "at most"}
    bounds = " and ".join(f"{words[side]} {expectation[side]:g}" for side in words if side in expectation)
    return f"expected {expectation['measure']} {bounds}: {'met' if expectation['passed'] else 'NOT MET'}"
