package main

import (
	"fmt"
	"strconv"
	"strings"
)

const openMask = `{"tags":{},"tags_all":{}}`

// estate returns stacks of four kinds of resource, in which no two instances are
// alike. Of each changedEvery stacks, one has a drift, a conflict, a normalization and an edit.
func estate(changedEvery int) func(int) instance {
	kinds := [stackSize]func(n, changed int) instance{server, firewall, role, parameter}
	return func(n int) instance {
		if n/stackSize%changedEvery == 0 {
			return kinds[n%stackSize](n, 1)
		}
		return kinds[n%stackSize](n, 0)
	}
}

// object returns a resource's value: the given members, and those that all have.
func object(n int, members, extraTag string) string {
	tags := fmt.Sprintf(`{%s"Environment":"production","Name":"resource-%d"}`, extraTag, n)
	return fmt.Sprintf(`{"arn":"arn:aws:service:eu-west-1:123456789012:resource/r-%017[1]x","id":"r-%017[1]x",%s,"region":"eu-west-1","tags":%s,"tags_all":%[3]s,"timeouts":null}`,
		n, members, tags)
}

func server(n, changed int) instance {
	members := fmt.Sprintf(`"ami":"ami-%017[1]x","associate_public_ip_address":false,"availability_zone":"eu-west-1a",`+
		`"cpu_options":[{"amd_sev_snp":"","core_count":2,"threads_per_core":2}],"disable_api_stop":false,"disable_api_termination":false,`+
		`"ebs_block_device":[],"ebs_optimized":true,"get_password_data":false,"hibernation":false,"host_id":"","iam_instance_profile":"profile-%[1]d",`+
		`"instance_initiated_shutdown_behavior":"stop","instance_state":"running","instance_type":"m7i.large","ipv6_addresses":[],"key_name":"",`+
		`"metadata_options":[{"http_endpoint":"enabled","http_put_response_hop_limit":2,"http_tokens":"required"}],"monitoring":true,`+
		`"private_dns":"ip-%[1]d.eu-west-1.compute.internal","root_block_device":[{"delete_on_termination":true,"device_name":"/dev/xvda",`+
		`"encrypted":true,"iops":3000,"throughput":125,"volume_id":"vol-%017[1]x","volume_size":40,"volume_type":"gp3"}],`+
		`"source_dest_check":true,"subnet_id":"subnet-%017[1]x","user_data":null,"vpc_security_group_ids":["sg-%017[1]x"]`, n)
	asked := object(n, members, "")
	return instance{"aws_instance", asked, object(n, members, strings.Repeat(`"Audit":"yes",`, changed)), asked, openMask}
}

func firewall(n, changed int) instance {
	value := func(lastPort int) string {
		return object(n, ingress(n, 4, func(i int) int { return 80 + i + i/3*lastPort }), "")
	}
	return instance{"aws_security_group", value(0), value(changed * 100), value(changed * 200), openMask}
}

// firewallOf returns one set, of which every tenth element changed outside and every seventh in the configuration.
func firewallOf(elements int) func(int) instance {
	value := func(every int) string {
		return object(0, ingress(0, elements, func(i int) int { return i + 20_000*(1-min(i%every, 1)) }), "")
	}
	return func(int) instance {
		return instance{"aws_security_group", value(elements), value(10), value(7), openMask}
	}
}

func ingress(n, count int, port func(int) int) string {
	return `"ingress":` + array(count, func(i int) string {
		return fmt.Sprintf(`{"cidr_blocks":["10.%d.%d.0/24"],"description":"","from_port":%d,"ipv6_cidr_blocks":[],"prefix_list_ids":[],`+
			`"protocol":"tcp","security_groups":[],"self":false,"to_port":%[3]d}`, (n+i)/256%256, (n+i)%256, port(i))
	})
}

func role(n, changed int) instance {
	value := func(action string) string { return object(n, policy(n, 4, func(int) string { return action }), "") }
	stored := value(`"s3:GetObject"`)
	if changed == 0 {
		return instance{"aws_iam_policy", stored, stored, stored, openMask}
	}
	return instance{"aws_iam_policy", stored, stored, value(`["s3:GetObject"]`), openMask}
}

// policyOf returns one policy of about size bytes, which is normalized throughout and has an edit in every hundredth statement.
func policyOf(size int) func(int) instance {
	value := func(action func(int) string) string { return object(0, policy(0, size/110, action), "") }
	edited := func(i int) string {
		if i%100 == 0 {
			return `["s3:GetObject","s3:PutObject"]`
		}
		return `["s3:GetObject"]`
	}
	return func(int) instance {
		stored := value(func(int) string { return `"s3:GetObject"` })
		return instance{"aws_iam_policy", stored, stored, value(edited), openMask}
	}
}

func policy(n, statements int, action func(int) string) string {
	return `"policy":` + strconv.Quote(`{"Version":"2012-10-17","Statement":`+array(statements, func(i int) string {
		return fmt.Sprintf(`{"Sid":"Read%d","Effect":"Allow","Action":%s,"Resource":"arn:aws:s3:::bucket-%d/folder-%[1]d/*"}`, i, action(i), n)
	})+"}")
}

func parameter(n, changed int) instance {
	value := func(version int) string {
		return object(n, fmt.Sprintf(`"data_type":"text","description":"","key_id":"alias/aws/ssm","name":"/service/%d/password",`+
			`"tier":"Standard","type":"SecureString","value":"%016x"`, n, uint64(2*n+version)*0x9e3779b97f4a7c15), "")
	}
	return instance{"aws_ssm_parameter", value(0), value(0), value(changed), `{"tags":{},"tags_all":{},"value":true}`}
}

func array(count int, item func(int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return "[" + strings.Join(items, ",") + "]"
}
