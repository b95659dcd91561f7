# The least that is a client of the model: each line typed is one request. Ctrl+C gives it up.
trap : INT
echo ready
while read -r line; do
  curl -sN "$OPENAI_BASE_URL/chat/completions" -d '{
    "stream": true,
    "tools": [{"function": {"name": "read"}}],
    "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "'"$line"'"}]
  }' | sed -n 's/.*"content":"\([^"]*\)".*/model: \1/p'
  echo "done with $line"
done
