-- The atomic steps on one tag. KEYS[1] is its state record, the other keys are counters, and ARGV[1] names the step.
-- Numbers stay decimal strings throughout, because Lua's own are exact only up to 2^53.
local step, record, counter = ARGV[1], KEYS[1], KEYS[2]

local function less(a, b)
  return #a < #b or (#a == #b and a < b)
end

-- Returns seconds and microseconds, or else why the server refuses.
if step == 'time' then
  local time = redis.pcall('TIME')
  return time.err and {time.err} or time
end

-- ARGV: whether a WAIT follows.
-- Returns one value per counter, empty if it is missing, and then the record's fields and values.
if step == 'read' then
  -- A write that changes nothing: a replica refuses it, and so can't give a stale answer.
  local written = redis.pcall('HDEL', record, '')
  if type(written) == 'table' and not string.find(written.err, 'WRONGTYPE') then
    return written
  end
  -- WAIT covers only what came before its connection's last real write, so a field is set to the value that it has.
  local version = ARGV[2] == 'true' and type(written) ~= 'table' and redis.call('HGET', record, 'format_version')
  if version then
    redis.call('HSET', record, 'format_version', version)
  end
  local reply = {}
  for i = 2, #KEYS do
    local value = redis.pcall('GET', KEYS[i])
    reply[i - 1] = type(value) == 'table' and 'not a string' or value or ''
  end
  local fields = type(written) == 'table' and {'type', 'not a hash'} or redis.call('HGETALL', record)
  for _, item in ipairs(fields) do
    reply[#reply + 1] = item
  end
  return reply
end

-- ARGV: stops, at least, at most, n. Returns the new value, or nothing.
if step == 'advance' then
  local state = redis.call('HMGET', record, 'format_version', 'stops', 'stop_mark')
  local value = redis.pcall('GET', counter)
  if (state[1] ~= '1' and state[1] ~= '2') or state[2] ~= ARGV[2] or state[3] or type(value) ~= 'string'
      or not string.find(value, '^%d+$') or less(value, ARGV[3]) or less(ARGV[4], value) then
    return {}
  end
  redis.call('INCRBY', counter, ARGV[5])
  return {redis.call('GET', counter)}
end

-- ARGV: the new value.
if step == 'raise' then
  local value = redis.call('GET', counter)
  if value and less(value, ARGV[2]) then
    redis.call('SET', counter, ARGV[2])
  end
  return {}
end

-- 'replace'. ARGV: the counter's first value, then each field with its expected and its next value, empty for none.
-- An expected '*' matches any value.
for i = 3, #ARGV, 3 do
  if ARGV[i + 1] ~= '*' and (redis.call('HGET', record, ARGV[i]) or '') ~= ARGV[i + 1] then
    return {}
  end
end
if counter then
  redis.call('SETNX', counter, ARGV[2])
end
for i = 3, #ARGV, 3 do
  if ARGV[i + 2] == '' then
    redis.call('HDEL', record, ARGV[i])
  else
    redis.call('HSET', record, ARGV[i], ARGV[i + 2])
  end
end
return {'done'}
