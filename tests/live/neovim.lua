-- Works through fix.sw with Neovim's own commands, and writes what it saw to seen.json.
local seen = {}

local function until_true(what, condition)
  assert(vim.wait(60000, condition, 10), "no " .. what)
end

local function diagnostic(code)
  local found
  until_true(code, function()
    found = vim.iter(vim.diagnostic.get(0)):find(function(each) return each.code == code end)
    return found ~= nil
  end)
  return found
end

local function go(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end

local function editing(action)
  local tick = vim.b.changedtick
  action()
  until_true("edit", function() return vim.b.changedtick ~= tick end)
end

local function fix(title)
  editing(function()
    vim.lsp.buf.code_action({ apply = true, filter = function(each) return each.title == title end })
  end)
end

local function main()
  vim.cmd.edit("fix.sw")
  local typo = diagnostic("undefined-name")
  seen.typo = vim.api.nvim_buf_get_text(0, typo.lnum, typo.col, typo.end_lnum, typo.end_col, {})[1]
  go("polishng")
  fix("Change to `polishing`")

  seen.steps = vim.tbl_map(function(each) return each.message end,
    diagnostic("property-violated").user_data.lsp.relatedInformation)
  go("^prove")
  fix("Turn the counterexample into a test")

  go("-> \\zsdone")
  local client = vim.lsp.get_clients({ name = "swc" })[1]
  local here = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local items = client:request_sync("textDocument/completion", here, 60000).result.items
  seen.completions = vim.tbl_map(function(each) return each.label end, items)
  until_true("token", function() return #(vim.lsp.semantic_tokens.get_at_pos() or {}) > 0 end)
  seen.token = vim.lsp.semantic_tokens.get_at_pos()[1].type

  go("state \\zspolishing")
  vim.lsp.buf.hover()
  until_true("hover", function() return vim.b.lsp_floating_preview ~= nil end)
  seen.hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, true)

  vim.lsp.buf.format({ timeout_ms = 60000 })
  go("if \\zsgreen")
  editing(function() vim.lsp.buf.rename("passing") end)
  go("if \\zspassing")
  vim.lsp.buf.definition()
  until_true("definition", function() return vim.fn.expand("%:t") == "shared.sw" end)
  seen.definition = vim.fn.expand("<cword>")

  vim.cmd.wall()
  vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
end

local ok, problem = xpcall(main, debug.traceback)
io.stderr:write(problem or "")
vim.cmd(ok and "qall!" or "cquit")
