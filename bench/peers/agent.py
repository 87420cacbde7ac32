"""Run LangGraph's tool-calling loop against the model at a URL."""

import sys
from pathlib import Path

from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

URL, TURNS = sys.argv[1], int(sys.argv[2])


@tool
def file_read(path: str) -> str:
    """Read a text file."""
    return Path(path).read_text(encoding="utf-8")


model = ChatOpenAI(model="instant", base_url=URL, api_key="none").bind_tools([file_read])
graph = StateGraph(MessagesState)
graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
graph.add_node("tools", ToolNode([file_read]))
graph.add_edge(START, "model")
graph.add_conditional_edges("model", tools_condition)
graph.add_edge("tools", "model")
final = graph.compile(checkpointer=InMemorySaver()).invoke(
    {"messages": [("user", "Read all the pages.")]},
    {"configurable": {"thread_id": "bench"}, "recursion_limit": 2 * TURNS + 10},
)
print(final["messages"][-1].content)
