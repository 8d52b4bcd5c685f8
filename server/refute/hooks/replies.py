"""The shape in which each agent takes a reply. Codex drops one that has a key it does not know."""

from refute.hooks.events import Client, Event, Moment
from refute.project.manifests.reading import Table


def can_reply(event: Event) -> bool:
    """Whether a reply can reach the agent or its user."""
    if event.moment is Moment.STOP:
        return event.may_continue or event.client is not Client.CURSOR
    return event.name != "afterFileEdit"


def nothing(event: Event) -> Table:
    return {"continue": True} if event.name == "beforeSubmitPrompt" else {}


def after_write(event: Event, message: str, must_act: bool) -> Table:
    """Only Claude Code keeps a tool's result beside a block. The others would say it failed."""
    match event.client:
        case Client.CURSOR:
            return {"additional_context": message}
        case Client.COPILOT:
            return {"additionalContext": message}
        case Client.CLAUDE if must_act:
            return {"decision": "block", "reason": message}
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": message}}


def back_to_work(event: Event, message: str) -> Table:
    block = {"decision": "block", "reason": message}
    match event.client:
        case Client.CURSOR:
            return {"followup_message": message}
        case Client.VSCODE:
            return {"hookSpecificOutput": {"hookEventName": event.name, **block}}
    return block


def to_user(event: Event, message: str) -> Table:
    """Cursor has no such reply; it shows a hook's standard error in its log."""
    return nothing(event) if event.client is Client.CURSOR else {"systemMessage": message}
