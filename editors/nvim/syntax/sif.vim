" Where two items start at the same place, the later one wins.
if exists('b:current_syntax')
  finish
endif

syntax match sifNode '[^ \t"]\+'
syntax match sifGate '\cand\d\+\ze"\?\%(\t\|$\| \)'
" The second field: between spaces, unless the line has three fields between tabs.
syntax match sifRelation '\%(^\s*\S\+\s\+\)\@200<=\%([^\t]*\t.*\t\s*[^ \t#]\)\@!\S\+'
syntax match sifRelation '\%(^\s*\S[^\t]*\t\s*\)\@200<=\S[^\t]*\ze\t\s*[^ \t#]'
syntax match sifComment '\S\@1<!#.*' contains=@Spell

highlight default link sifNode Identifier
highlight default link sifGate Special
highlight default link sifRelation Keyword
highlight default link sifComment Comment

let b:current_syntax = 'sif'
