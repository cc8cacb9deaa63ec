import { describe, expect, test } from 'vitest';
import { toolchain } from '../runners/toolchains';
import { tempFolder } from '../support/folders';
import { gather, ranked } from './gathering';

// No word of the tests occurs in `Second`, so only coverage can find it.
const shop = (fault) => ({
  'go.mod': 'module example.com/shop\n\ngo 1.19\n',
  'inner/inner.go': `package inner

func Second(a int) int {
	if a > 10 {
		return ${fault}
	}
	return a
}
`,
  'setup/setup.go': 'package setup\n\nvar Start = atLoad(1)\n\nfunc atLoad(a int) int {\n\treturn a - 1\n}\n',
  'shop.go': `package shop

import (
	"example.com/shop/inner"
	"example.com/shop/setup"
)

func Price(a int) int { return inner.Second(a + setup.Start) }
`,
  'shop_test.go': `package shop

import "testing"

func TestKeeps(t *testing.T) {
	if Price(2) != 2 {
		t.Fail()
	}
}

func TestHalves(t *testing.T) {
	t.Run("big", func(t *testing.T) {
		if got := Price(12); got != 6 {
			t.Errorf("got %d", got)
		}
	})
}
`,
});

describe.runIf(await toolchain('go'))('a failing Go test', () => {
  test.each([
    ['a wrong result', 'a / 3', 'go test ./...'],
    ['a panic', 'a / (a - 12)', 'go test -v -run Test -coverprofile=own.out .'],
  ])('gives what %s ran in any package, without what ran at the start', async (_, fault, command) => {
    const evidence = await gather(tempFolder(shop(fault)), { command });
    expect(evidence.ran.toSorted()).toEqual(['inner/inner.go', 'shop.go']);
    expect(ranked(evidence).slice(0, 2)).toContain('inner/inner.go:3-8');
  });
});
