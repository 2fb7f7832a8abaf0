" Where two items start at the same place, the later one wins.
if exists('b:current_syntax')
  finish
endif

syntax iskeyword @,48-57,_

syntax match bnetNode '\<\h\w*'
syntax match bnetTarget '^\s*\zs\h\w*\ze\s*,'
syntax match bnetNumber '\c\<\%(true\|false\|\d\+\%(\.\d\+\)\?\)\>'
syntax match bnetFunction '\c\<\%(all\|any\|maj\|sumgt\|sumlt\|sumis\)\>'
syntax match bnetOperator '[!&|]\|-[>|?]'
syntax match bnetHeader '\c^\s*\zstargets\s*,\s*\%(factors\|functions\)\%(\s*,\s*probabilities\)\?\ze\s*\%(#\|$\)'
syntax match bnetComment '#.*' contains=@Spell

syntax match bnetMarker '\%(^\s*\)\@40<=#@' nextgroup=@bnetDirective skipwhite
syntax cluster bnetDirective contains=bnetFile,bnetPin,bnetFixed,bnetExpect,bnetSet,bnetAllow
syntax match bnetFile '\%(network\|data\)\>\%(\s*-[>|?]\)\@!' contained nextgroup=bnetString skipwhite
syntax match bnetPin 'pin\>\%(\s*-[>|?]\)\@!' contained
syntax match bnetFixed 'fixed\>\%(\s*-[>|?]\)\@!' contained nextgroup=bnetLabel skipwhite
syntax match bnetExpect 'expect\>\%(\s*-[>|?]\)\@!' contained nextgroup=bnetQuantifier,bnetCount skipwhite
syntax match bnetSet 'set\>\%(\s*-[>|?]\)\@!' contained nextgroup=bnetSettings
syntax match bnetAllow 'allow\>\%(\s*-[>|?]\)\@!' contained nextgroup=bnetCodes
syntax match bnetWhen '\<when\ze\s\+\w\+\s*='

syntax match bnetQuantifier '\%(all\|some\|no\)\>' contained
syntax match bnetCount '\d\+' contained nextgroup=bnetPoints skipwhite
syntax match bnetPoints 'fixed\%(\s\+points\?\)\?\>' contained
syntax match bnetSettings '\s.*' contained contains=bnetValue,bnetKey,bnetString,bnetComment
syntax match bnetCodes '\s.*' contained contains=bnetLabel,bnetComment
syntax match bnetValue '[^ \t,="#]\+' contained
syntax match bnetKey '\w[[:alnum:]_./-]*\ze\s*=' contained
syntax match bnetLabel '\w[[:alnum:]_./-]*' contained
syntax match bnetString '"[^"]*"\?' contained

highlight default link bnetTarget Function
highlight default link bnetNumber Number
highlight default link bnetCount Number
highlight default link bnetFunction Special
highlight default link bnetOperator Operator
highlight default link bnetComment Comment
highlight default link bnetString String
highlight default link bnetValue String
highlight default link bnetLabel Label
highlight default link bnetKey Label
for s:group in ['Header', 'Marker', 'File', 'Pin', 'Fixed', 'Expect', 'Set', 'Allow', 'When', 'Quantifier', 'Points']
  execute 'highlight default link bnet' .. s:group 'Keyword'
endfor

let b:current_syntax = 'bnet'
