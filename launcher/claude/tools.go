package claude

import "strings"

// Tools lists the built-in tools that a preset is likely to name.
func Tools() []string {
	return strings.Fields(`Agent AskUserQuestion Bash BashOutput CronCreate CronDelete CronList Edit EnterPlanMode
		EnterWorktree ExitPlanMode ExitWorktree Glob Grep KillShell LSP ListAgents ListMcpResourcesTool Monitor MultiEdit
		NotebookEdit PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup
		SendMessage Skill Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebFetch
		WebSearch Workflow Write`)
}
