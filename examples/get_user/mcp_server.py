"""python -m examples.get_user.mcp_server"""

from mcp.server.mcpserver import MCPServer

from examples.get_user import SOURCE, TOOL_VERSION, get_user
from generated.user.mcp import tools

MCPServer("get-user", tools=tools(get_user, SOURCE, tool_version=TOOL_VERSION)).run("stdio")
