"""What tools are called: the one alias table, and the tools that swc knows by name."""

from functools import lru_cache

_ALIASES = {
    "Read": "read_file view_image NotebookRead inspect_class",
    "Grep": "search_files grep_search SemanticSearch codebase_search",
    "Glob": "find find_files ls list_directory list_dir ReadLints",
    "Edit": "edit_file edit_line edit_block insert_between MultiEdit NotebookEdit patch_file apply_patch "
    "ApplyPatch patch StrReplace str_replace",
    "Write": "write_file create_file create_or_update_file Delete delete_file",
    "Bash": "run_command exec_command shell shell_command local_shell terminal Monitor",
    "WebFetch": "fetch web_fetch http_request",
    "WebSearch": "web_search",
    "Agent": "Task subagent spawn_agent collaborationspawn_agent send_input resume_agent "
    "collaborationfollowup_task collaborationsend_message",
}

BUILT_IN = tuple(_ALIASES)
"""The tools that every host has in some form, under the names that workflows use."""

_CANONICAL = {alias.lower(): name for name, more in _ALIASES.items() for alias in (name, *more.split())}

KNOWN_NAMES = tuple(alias for name, more in _ALIASES.items() for alias in (name, *more.split()))
"""The built-in tools and their aliases, as they are spelled."""

READERS = ("Read", "Grep", "Glob")
EDITORS = ("Edit", "Write")

FILESYSTEM_TOOLS = {
    "read_file": "Read",
    "read_text_file": "Read",
    "read_media_file": "Read",
    "read_multiple_files": "Read",
    "get_file_info": "Glob",
    "list_directory": "Glob",
    "list_directory_with_sizes": "Glob",
    "directory_tree": "Glob",
    "search_files": "Glob",
    "edit_file": "Edit",
    "edit_block": "Edit",
    "write_file": "Write",
    "move_file": "Write",
    "create_directory": "Write",
}
"""The tools of filesystem MCP servers, whatever the server is called, and the built-in that each is like."""

OWN_TOOLS = (
    "list_workflows",
    "start",
    "get_state",
    "transition",
    "create_workflow",
    "pause",
    "deactivate",
    "run_agent",
    "load_workflow",
    "get_status",
)
"""swc's MCP tools, without their prefix."""

_OWN_PREFIXES = ("swc_", "statewright_")
_OWN = frozenset(prefix + name for prefix in _OWN_PREFIXES for name in OWN_TOOLS)
_GATEWAY_PREFIXES = ("mcp__swc__", "mcp__plugin_swc_swc__", "mcp__statewright__", "mcp:", *_OWN_PREFIXES)
"""How Claude Code, its plugin, Codex, Pi, Cursor and opencode mark a tool that the gateway lists."""

_BOOKKEEPING = frozenset(
    {"todowrite", "todoread", "update_plan", "taskcreate", "taskget", "tasklist", "taskupdate"}
    | {"create_goal", "get_goal", "update_goal", "enterplanmode", "exitplanmode", "plan_enter", "plan_exit"}
    | {"toolsearch", "tool_search", "skill", "structuredoutput", "invalid"}
    | {"askuserquestion", "askquestion", "question", "request_user_input", "send_user_message"}
    | {"request_user_input_async", "send_message_to_user_async", "reportfindings"}
    | {"list_agent_models", "list_agents", "listagents", "collaborationlist_agents"}
    | {
        "clocksleep",
        "clockcurr_time",
        "clock__curr_time",
        "list_mcp_resources",
        "list_mcp_resource_templates",
    }
    # These only wait for, read or end what an admitted call began.
    | {"taskoutput", "taskstop", "bashoutput", "killshell", "killbash", "wait", "wait_agent", "close_agent"}
    | {"collaborationwait_agent", "collaborationclose_agent", "collaborationinterrupt_agent"}
    # Pi's script runner, whose own calls are each judged.
    | {"codemode"}
)


@lru_cache(1024)
def canonical(name: str) -> str:
    """Return the name by which tools are compared: a built-in's own, or any other in lower case.

    A tool that a host reaches through the gateway gets its plain name, `swc_start` or `mcp__SERVER__tool`.
    """
    lowered = name.lower()
    known = _CANONICAL.get(lowered)
    if known is not None:
        return known
    for prefix in _GATEWAY_PREFIXES:
        if lowered.startswith(prefix):
            rest = lowered[len(prefix) :]
            if rest in _OWN:
                return rest
            if "__" in rest:
                return canonical(f"mcp__{rest}")
    return _CANONICAL.get(lowered.removeprefix("functions."), lowered)


def is_own(name: str) -> bool:
    """Tell whether this is one of swc's own tools, under any host's naming."""
    return canonical(name) in _OWN


def always_passes(name: str) -> bool:
    """Tell whether this is swc's own tool or a host's bookkeeping, which no state refuses or counts."""
    tool = canonical(name)
    return tool in _OWN or tool in _BOOKKEEPING


def acts_like(name: str) -> str | None:
    """Return the built-in that this is, or that it is like if it is a filesystem MCP server's."""
    tool = canonical(name)
    if tool in _ALIASES:
        return tool
    return FILESYSTEM_TOOLS.get(tool.rpartition("__")[2]) if tool.startswith("mcp__") else None
