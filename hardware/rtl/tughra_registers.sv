// Status and counters on AXI4-Lite. docs/hardware.md has the map.
module tughra_registers
  import tughra_pkg::*;
#(
    parameter int Contexts = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic        awvalid_i,
    output logic        awready_o,
    input  logic [ 5:0] awaddr_i,
    input  logic        wvalid_i,
    output logic        wready_o,
    input  logic [31:0] wdata_i,
    input  logic [ 3:0] wstrb_i,
    output logic        bvalid_o,
    input  logic        bready_i,
    output logic [ 1:0] bresp_o,
    input  logic        arvalid_i,
    output logic        arready_o,
    input  logic [ 5:0] araddr_i,
    output logic        rvalid_o,
    input  logic        rready_i,
    output logic [31:0] rdata_o,
    output logic [ 1:0] rresp_o,

    input logic           mid_packet_i,
    input logic     [7:0] pending_i,
    input logic           request_i,
    input logic           verdict_sent_i,
    input verdict_e       verdict_i,
    input logic           product_i
);

  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;
  // "TGRA", first byte lowest.
  localparam logic [31:0] Identity = 32'h41524754;

  // Word addresses.
  localparam logic [3:0] AtIdentity = 0, AtBuild = 1, AtStatus = 2, AtControl = 3, AtCounters = 4;
  localparam int Counters = 6;

  logic busy, malformed;
  logic [Counters-1:0] events;
  assign busy = mid_packet_i || request_i || pending_i != '0;
  assign malformed = verdict_i inside {VerdictBadHeader, VerdictBadKeep, VerdictShortPacket};
  assign events[0] = request_i;
  assign events[1] = verdict_sent_i && verdict_i == VerdictValid;
  assign events[2] = verdict_sent_i && verdict_i != VerdictValid && !malformed;
  assign events[3] = verdict_sent_i && malformed;
  assign events[4] = busy;
  assign events[5] = product_i;

  // A write is taken a cycle after both its halves are offered, so that no ready depends on an input.
  logic writing_q, to_control, unused_bits;
  assign awready_o = writing_q;
  assign wready_o = writing_q;
  assign to_control = awaddr_i[5:2] == AtControl;
  assign unused_bits = ^{awaddr_i[1:0], araddr_i[1:0], wdata_i[31:1], wstrb_i[3:1]};

  logic [31:0] counters_q[Counters];
  always_ff @(posedge clk_i) begin
    writing_q <= rst_ni && awvalid_i && wvalid_i && !writing_q && !bvalid_o;
    bvalid_o  <= rst_ni && (writing_q || bvalid_o && !bready_i);
    if (writing_q) bresp_o <= to_control ? Okay : SlaveError;

    for (int i = 0; i < Counters; i++) begin
      if (!rst_ni || writing_q && to_control && wstrb_i[0] && wdata_i[0]) counters_q[i] <= '0;
      else if (events[i]) counters_q[i] <= counters_q[i] + 1'b1;
    end
  end

  assign arready_o = !rvalid_o;
  always_ff @(posedge clk_i) begin
    rvalid_o <= rst_ni && (rvalid_o ? !rready_i : arvalid_i);
    if (arvalid_i && arready_o) begin
      rresp_o <= araddr_i[5:2] < AtCounters + 4'(Counters) ? Okay : SlaveError;
      case (araddr_i[5:2])
        AtIdentity: rdata_o <= Identity;
        AtBuild: rdata_o <= {16'b0, 8'(Contexts), PacketFormat};
        AtStatus: rdata_o <= {16'b0, pending_i, 6'b0, mid_packet_i, busy};
        default: rdata_o <= '0;
      endcase
      for (int i = 0; i < Counters; i++) if (araddr_i[5:2] == AtCounters + 4'(i)) rdata_o <= counters_q[i];
    end
  end

endmodule
