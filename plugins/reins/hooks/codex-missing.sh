command -v reins >/dev/null || cat <<'END'
{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"Tell the user this, and do not act on it yourself. The reins plugin guards nothing until the reins program is on the PATH. To get it, run this in a clone of the repository that the plugin came from: npm install --global \"./$(npm pack --silent)\""},"systemMessage":"The reins plugin guards nothing until the reins program is on the PATH. To get it, run this in a clone of the repository that the plugin came from: npm install --global \"./$(npm pack --silent)\""}
END
