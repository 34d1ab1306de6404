-- AlterTable
ALTER TABLE "metalakes" ADD COLUMN     "sealedHashKey" TEXT;
