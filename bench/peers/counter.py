"""Count to a number, one LangGraph transition at a time."""

import sys
from typing import TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph

LIMIT = int(sys.argv[1])


class State(TypedDict):
    count: int


graph = StateGraph(State)
graph.add_node("add", lambda state: {"count": state["count"] + 1})
graph.add_edge(START, "add")
graph.add_conditional_edges("add", lambda state: "add" if state["count"] < LIMIT else END)
final = graph.compile(checkpointer=InMemorySaver()).invoke(
    {"count": 0}, {"configurable": {"thread_id": "bench"}, "recursion_limit": LIMIT + 10}
)
print("count:", final["count"])
