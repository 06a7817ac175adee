-- For wrk with one thread: writes the body of each 200 reply to <name>.bodies,
-- each latency in microseconds, with its count, to <name>.latencies, and the numbers of replies
-- and of failed requests to <name>.summary.
local thread

function setup(only)
  thread = only
end

function init(args)
  name = args[1]
  bodies = io.open(name .. ".bodies", "w")
end

function response(status, headers, body)
  if status == 200 then
    bodies:write(body, "\n")
  end
end

function done(summary, latency, requests)
  local file = io.open(thread:get("name") .. ".latencies", "w")
  for i = 1, #latency do
    local micros, count = latency(i)
    file:write(string.format("%d %d\n", micros, count))
  end
  file:close()
  local errors = summary.errors
  file = io.open(thread:get("name") .. ".summary", "w")
  file:write(string.format("%d %d", summary.requests, errors.status + errors.timeout))
  file:close()
end
