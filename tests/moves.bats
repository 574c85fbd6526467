# Which gone entry a new file used to be. Entries and files are NAME:SIZE:TIME:CRC; see decide-moves.c.
load helper

@test "the table of moves" {
    local why files expected count=0
    while IFS='|' read -r why files expected; do
        read -ra files <<<"$files"
        assert_equal "$why:$(decide-moves "${files[@]}" | paste -sd,)" "$why:$expected"
        count=$((count + 1))
    done <<'TABLE'
nothing is gone|-- n:3:10:a|n new
a move|x/f:3:10:a -- y/f:3:10:a|y/f was x/f
a rename, with a new time|f:3:10:a -- g:3:99:a|g was f
the size differs|f:3:10:a -- g:4:10:a|g new
the sum and the time differ|x/f:3:10:a -- y/f:3:99:b|~y/f rotten x/f
the sum and the size differ|x/f:3:10:a -- y/f:4:99:b|y/f new
an intact file gets its entry before a rotten one|1/f:3:10:a 2/f:3:20:b -- 3/f:3:99:c 4/f:3:99:a 5/f:3:99:c|~4/f was 1/f,~3/f rotten 2/f,~5/f rotten 1/f
an entry with no stamp has no size|f:-1:0:a -- g:7:10:a|g was f
no stamp can show rot|x/f:-1:0:a -- y/f:3:10:b|y/f new
an entry moves only once|f:3:10:a -- g:3:20:a h:3:20:a|g was f,h new
the base name chooses|x/f:3:10:a x/g:3:10:a -- y/g:3:20:a y/f:3:20:a|y/g was x/g,y/f was x/f
and then the time|x/f:3:10:a y/f:3:20:a -- z/f:3:20:a|z/f was y/f
the base name outweighs a stamp|f:3:10:a x/g:-1:0:a -- y/g:3:20:a|y/g was x/g
equals go in order, and none waits|1/f:3:10:a 2/f:3:10:a -- 3/f:3:10:a 4/f:3:10:a|3/f was 1/f,4/f was 2/f
moved and rotten|x/f:3:10:a -- y/f:3:10:b|~y/f rotten x/f
the same, on a disk with coarse times|x/f:3:11.25:a -- y/f:3:12:b|~y/f rotten x/f
two rotten copies|x/f:3:10:a -- y/f:3:10:b z/f:3:10:c|~y/f rotten x/f,~z/f rotten x/f
another base name, in whole seconds, proves nothing|f:3:10:a -- g:3:10:b|g new
renamed and rotten|f:3:10.5:a -- g:3:10.5:b|~g rotten f
a rounded time is no fraction|f:3:10.5:a -- g:3:10:b|g new
files of one moment move at once|f:3:10.5:a g:3:10.5:b -- h:3:10.5:a i:3:10.5:b|h was f,i was g
lookalikes that changed places|1/f:3:10:a 2/f:3:10:b -- 3/f:3:10:b 4/f:3:10:a|4/f was 1/f,~3/f was 2/f
a good copy waits for a rotten one|x/f:3:10:a -- y/f:3:10:a z/f:3:10:b|~y/f was x/f,~z/f rotten x/f
so does a copy with another name|x/f:3:10:a -- g:3:20:a z/f:3:10:b|~g was x/f,~z/f rotten x/f
a rotten file gets the entry that is left|1/f:3:10:a 2/f:3:10:b -- 3/f:3:10:c 4/f:3:10:a|4/f was 1/f,~3/f rotten 2/f
a second good copy is not rotten|x/f:3:10:a -- y/f:3:10:a z/f:3:10:a|~y/f was x/f,~z/f new
TABLE
    assert [ "$count" -ge 24 ]
}
