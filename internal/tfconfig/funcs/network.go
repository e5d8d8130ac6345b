package funcs

import (
	"errors"
	"math/big"
	"net"

	"github.com/apparentlymart/go-cidr/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

var errNoRoom = errors.New("the network has no room for it")

// ofNetwork makes a function of a network and whole numbers. Any other arguments give an
// unknown result, because the engines read some that Go does not, such as 010.0.0.0/8.
func ofNetwork(impl func(network *net.IPNet, numbers []*big.Int) (cty.Value, error)) implementation {
	return func(args []cty.Value) (cty.Value, error) {
		_, network, _ := net.ParseCIDR(args[0].AsString())
		numbers, whole := wholeNumbers(args[1:])
		if network == nil || !whole {
			return cty.DynamicVal, nil
		}
		return impl(network, numbers)
	}
}

func wholeNumbers(args []cty.Value) (numbers []*big.Int, ok bool) {
	const maxBits = 128
	for _, arg := range args {
		v, err := convert.Convert(arg, cty.Number)
		if err != nil || v.IsNull() || !v.AsBigFloat().IsInt() || v.AsBigFloat().MantExp(nil) > maxBits {
			return nil, false
		}
		whole, _ := v.AsBigFloat().Int(nil)
		numbers = append(numbers, whole)
	}
	return numbers, true
}

func cidrHost(network *net.IPNet, numbers []*big.Int) (cty.Value, error) {
	host, err := cidr.HostBig(network, numbers[0])
	return cty.StringVal(host.String()), err
}

func cidrNetmask(network *net.IPNet, _ []*big.Int) (cty.Value, error) {
	if network.IP.To4() == nil {
		return cty.NilVal, errWrongType
	}
	return cty.StringVal(net.IP(network.Mask).String()), nil
}

func cidrSubnet(network *net.IPNet, numbers []*big.Int) (cty.Value, error) {
	if !numbers[0].IsInt64() || numbers[0].Sign() < 0 || numbers[1].Sign() < 0 {
		return cty.DynamicVal, nil
	}
	subnet, err := cidr.SubnetBig(network, int(numbers[0].Int64()), numbers[1])
	return cty.StringVal(subnet.String()), err
}

// cidrSubnets lays subnets one after another, each at the next address that its size allows.
func cidrSubnets(network *net.IPNet, extensions []*big.Int) (cty.Value, error) {
	const maxExtension = 32 // beyond it the engines differ
	if len(extensions) == 0 {
		return cty.ListValEmpty(cty.String), nil
	}
	prefix, bits := network.Mask.Size()
	var subnets []cty.Value
	var subnet *net.IPNet
	for _, extension := range extensions {
		if extension.Cmp(big.NewInt(maxExtension)) > 0 {
			return cty.DynamicVal, nil
		}
		length, wrapped := prefix+int(extension.Int64()), false
		switch {
		case extension.Sign() <= 0 || length > bits:
			return cty.NilVal, errNoRoom
		case subnet == nil:
			subnet = &net.IPNet{IP: network.IP, Mask: net.CIDRMask(length, bits)}
		default:
			subnet, wrapped = cidr.NextSubnet(subnet, length)
		}
		if wrapped || !network.Contains(subnet.IP) {
			return cty.NilVal, errNoRoom
		}
		subnets = append(subnets, cty.StringVal(subnet.String()))
	}
	return cty.ListVal(subnets), nil
}
